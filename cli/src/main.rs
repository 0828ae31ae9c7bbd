//! The `naga-ts` command.

mod args;
mod build;
mod check;
mod combinations;
mod convert;
mod init;
mod lsp;
mod render;
mod run;
mod session;
mod watch;

use anyhow::Context;
use args::{Cli, Command};
use clap::{CommandFactory, Parser};
use naga_ts::emit::{Dialect, Options};
use session::{Failure, Session};
use std::process::ExitCode;

fn main() -> ExitCode {
    let cli = Cli::parse();
    let run =
        || Session::new(cli.message_format, cli.command.prints_result()).run(|session| execute(&cli.command, session));
    if cli.command.watches() { watch::repeat(run) } else { run().status }
}

fn execute(command: &Command, session: &mut Session) -> Result<(), Failure> {
    match command {
        Command::Check { files, source, .. } => check::run(files, source, session),
        Command::Build(build) => build::run(build, session),
        Command::Convert(convert) => convert::run(convert, session),
        Command::Render(render) => render::run(render, session),
        Command::Reflect { file, overrides, console, source } => {
            session.console = *console;
            let shader = session.compile(file, source)?;
            let options = Options { overrides: overrides.iter().cloned().collect(), ..Options::default() };
            // A wrong name or value must not pass for a target that cannot express the shader.
            if !overrides.is_empty() {
                shader.to_wgsl(Dialect::Wgpu, &options)?;
            }
            let mut json = serde_json::to_value(shader.reflect()).context("cannot write JSON")?;
            let glsl = |entry: &naga_ts::naga::EntryPoint| {
                (
                    entry.name.clone(),
                    shader.to_glsl(entry.stage, &Options { entry: Some(entry.name.clone()), ..options.clone() }).ok(),
                )
            };
            // A target that cannot express the shader is null.
            json["targets"] = serde_json::json!({
                "wgsl": shader.to_wgsl(Dialect::Wgpu, &options).ok(),
                "msl": shader.to_msl(&options).ok(),
                "hlsl": shader.to_hlsl(&options).ok(),
                "glsl": shader.module().entry_points.iter().map(glsl).collect::<std::collections::BTreeMap<_, _>>(),
            });
            Ok(session::print(format!("{json:#}\n").as_bytes())?)
        }
        Command::Run(call) => run::run(call, session),
        Command::Lsp { .. } => Ok(lsp::serve()?),
        Command::Init { folder } => Ok(init::run(folder)?),
        Command::Declare { files } => files.iter().try_for_each(|file| init::declare(file)),
        Command::Explain { code } => {
            let known = naga_ts::Code::parse(code)
                .with_context(|| format!("`{code}` is no code of naga-ts; one looks like TS8003"))?;
            Ok(session::print(format!("{}\n", known.explanation()).as_bytes())?)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "naga-ts", &mut script);
            Ok(session::print(&script)?)
        }
    }
}
