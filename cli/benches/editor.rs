//! The time from an edit to its diagnostics in the real server, beside `Frontend::parse` on the same text.

use lsp_server::{Message, Notification, Request};
use serde_json::json;
use std::io::BufReader;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const LINES: usize = 2000;
const UNIT: &str = "class Body# {
  constructor(public position: vec3, public velocity: vec3) {}
  push(force: vec3) { this.velocity += force * 0.01; }
}
export function fall#(start: vec3): f32 {
  const body = new Body#(start, vec3(0.));
  for (let i = 0; i < 4; i++) body.push(normalize(start));
  return length(body.velocity);
}

";

fn main() -> anyhow::Result<()> {
    let program: String = (0..LINES / UNIT.lines().count()).map(|unit| UNIT.replace('#', &unit.to_string())).collect();
    let mut server =
        Command::new(env!("CARGO_BIN_EXE_naga-ts")).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
    Message::from(Request::new(1.into(), "initialize".into(), json!({}))).write(&mut input)?;
    Message::read(&mut output)?;
    println!("editing {LINES} lines: the server, then `Frontend::parse`");
    for (name, last_line, errors) in [("a correct edit", "const A = 1.;", 0), ("a mistake", "const A = B;", 1)] {
        let text = program.clone() + last_line;
        let params =
            json!({ "textDocument": { "uri": "file:///bench.shade.ts" }, "contentChanges": [{ "text": text }] });
        let mut best = [Duration::MAX; 2];
        for _ in 0..50 {
            let start = Instant::now();
            Message::from(Notification::new("textDocument/didChange".into(), &params)).write(&mut input)?;
            let Some(Message::Notification(published)) = Message::read(&mut output)? else {
                anyhow::bail!("the server sent no diagnostics");
            };
            let served = start.elapsed();
            assert_eq!(published.params["diagnostics"].as_array().map(Vec::len), Some(errors));
            let start = Instant::now();
            assert_eq!(naga_ts::Frontend::new().parse(&text).is_ok(), errors == 0);
            best = [best[0].min(served), best[1].min(start.elapsed())];
        }
        println!("{name:32} {:10.2?} {:10.2?} {:6.2}", best[0], best[1], best[0].div_duration_f64(best[1]));
    }
    drop(input);
    server.wait()?;
    Ok(())
}
