//! The command line's grammar.

use clap::{Args, Parser, Subcommand, ValueEnum};
use naga_ts::Define;
use std::path::PathBuf;
use std::time::Duration;

/// More is a slip of the finger: it is over a hundred triangles for each pixel of the default picture.
const MOST_VERTICES: i64 = 100_000_000;

/// Check, cross-compile and render TypeScript shaders.
///
/// Exit status: 0, 1 for errors in the source, 2 for usage or IO.
#[derive(Parser)]
#[command(name = "naga-ts", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// How to print diagnostics
    #[arg(long, global = true, value_enum, default_value = "human")]
    pub message_format: MessageFormat,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum MessageFormat {
    /// With snippets, on standard error
    Human,
    /// One object a line, on standard output
    Json,
}

#[derive(Subcommand)]
pub enum Command {
    /// Report the mistakes in shaders
    Check {
        /// The shaders; `-` is standard input
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        #[command(flatten)]
        source: Source,
        /// Run again whenever a source changes
        #[arg(long)]
        watch: bool,
    },
    /// Write a shader as WGSL, SPIR-V, MSL, HLSL, GLSL or Rust bindings
    Build(Build),
    /// Turn WGSL into TypeScript with the same meaning and the same interface
    Convert(crate::convert::Convert),
    /// Print a shader's interface as JSON
    Reflect {
        /// The shader; `-` is standard input
        file: PathBuf,
        /// Describe the targets with this value for an override
        #[arg(long = "override", value_name = "NAME=VALUE", value_parser = named(number))]
        overrides: Vec<(String, f64)>,
        /// Describe the shader as `build --console` writes it
        #[arg(long)]
        console: bool,
        #[command(flatten)]
        source: Source,
    },
    /// Draw a fragment entry into a PNG
    Render(Render),
    /// Call an exported function or a kernel, and print what it gives as JSON
    Run(Run),
    /// Serve an editor, on standard input and output
    Lsp {
        /// Accepted because some editors pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Write the declarations and settings that TypeScript's own tools need
    Init {
        /// The folder that holds the shaders
        #[arg(default_value = ".")]
        folder: PathBuf,
    },
    /// Write NAME.d.wgsl.ts beside each NAME.wgsl, so that TypeScript's own tools know its names
    Declare {
        /// The WGSL files that shaders import
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// Say what a diagnostic means, with a wrong and a right example
    Explain {
        /// Such as TS8003
        code: String,
    },
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Command {
    pub fn prints_result(&self) -> bool {
        matches!(self, Self::Reflect { .. } | Self::Run(_))
            || matches!(self, Self::Build(build) if build.output.is_empty())
            || matches!(self, Self::Convert(convert) if convert.prints_result())
    }

    pub fn watches(&self) -> bool {
        matches!(
            self,
            Self::Check { watch: true, .. }
                | Self::Build(Build { watch: true, .. })
                | Self::Render(Render { watch: true, .. })
        )
    }
}

#[derive(Args, Clone)]
pub struct Source {
    /// Set a define to a number, `true`, `false` or a word. `check` takes lists, and tries every combination
    #[arg(long, short = 'D', value_name = "NAME=VALUE", value_parser = named(choices))]
    pub define: Vec<(String, Vec<Choice>)>,
    /// What computes with `f64`
    #[arg(long = "f64", value_enum, default_value = "emulated", value_name = "HOW")]
    pub float64: Doubles,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Doubles {
    /// Integers, which give the same bits on every device
    Emulated,
    /// The device's own doubles, which only Vulkan has
    Native,
}

/// One value of a define.
#[derive(Clone)]
pub struct Choice {
    pub written: String,
    pub value: Define,
}

/// A number for `--set`.
#[derive(Clone, Copy)]
pub struct Number {
    pub rounded: f64,
    /// If it is written as an integer, which may have more bits than a float keeps.
    pub exact: Option<i128>,
}

#[derive(Args, Clone)]
pub struct Build {
    /// The shader; `-` is standard input
    pub file: PathBuf,
    /// Files to write. The extension picks the target: wgsl, spv, metal, hlsl, vert, frag, comp, rs
    #[arg(short, long, value_name = "OUT", num_args = 1..)]
    pub output: Vec<PathBuf>,
    /// What to print when there is no output file
    #[arg(long, value_enum, default_value = "wgsl", conflicts_with = "output")]
    pub target: Target,
    /// Write only this entry
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,
    /// Give an override another value
    #[arg(long = "override", value_name = "NAME=VALUE", value_parser = named(number))]
    pub overrides: Vec<(String, f64)>,
    #[command(flatten)]
    pub source: Source,
    /// Record calls of `console` in one more buffer, which `reflect --console` describes
    #[arg(long)]
    pub console: bool,
    /// Write WGSL for native wgpu, where it differs from a browser's
    #[arg(long)]
    pub native: bool,
    /// Negate y in the position of SPIR-V and GLSL vertex entries
    #[arg(long)]
    pub flip_y: bool,
    /// Keep names and source lines in SPIR-V
    #[arg(long)]
    pub debug: bool,
    /// For Rust: step this vertex struct or parameter once an instance
    #[arg(long, value_name = "NAME")]
    pub instance: Vec<String>,
    /// For Rust: pack a vertex attribute, as in `Vertex.color=unorm8x4`
    #[arg(long, value_name = "NAME=FORMAT", value_parser = named(|format| Ok(format.to_owned())))]
    pub format: Vec<(String, String)>,
    /// For Rust: bind this buffer with a dynamic offset
    #[arg(long, value_name = "NAME")]
    pub dynamic: Vec<String>,
    /// For Rust: this texture cannot be filtered, or this sampler does not filter
    #[arg(long, value_name = "NAME")]
    pub unfilterable: Vec<String>,
    /// For Rust: the length of a binding array that has none, as in `maps=64`
    #[arg(long, value_name = "NAME=N", value_parser = named(|count| count.parse::<u32>().map_err(|_| "write a length".to_owned())))]
    pub count: Vec<(String, u32)>,
    /// For Rust: constructors take the vectors and matrices of glam and other users of mint
    #[arg(long)]
    pub mint: bool,
    /// Run again whenever a source changes
    #[arg(long)]
    pub watch: bool,
}

/// Each is named as its files end.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Target {
    Wgsl,
    #[value(alias = "spirv")]
    Spv,
    #[value(alias = "msl")]
    Metal,
    Hlsl,
    Vert,
    Frag,
    Comp,
    Rs,
}

#[derive(Args)]
pub struct Render {
    /// The shader; `-` is standard input
    pub file: PathBuf,
    /// The PNG to write
    #[arg(short, long, value_name = "OUT.png")]
    pub output: PathBuf,
    /// The size of the picture
    #[arg(long, default_value = "512x512", value_name = "WIDTHxHEIGHT", value_parser = size)]
    pub size: [u32; 2],
    /// The fragment entry, if there are several
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,
    /// The vertex entry, if there are several
    #[arg(long, value_name = "NAME")]
    pub vertex_entry: Option<String>,
    /// How many vertices the shader's own vertex entry draws
    #[arg(long, default_value = "3", value_name = "COUNT")]
    #[arg(value_parser = clap::value_parser!(u32).range(..=MOST_VERTICES))]
    pub vertices: u32,
    /// What draws. `auto` is the CPU where there is no GPU, or with --step-limit
    #[arg(long, value_enum, default_value = "auto")]
    pub backend: Backend,
    /// Print only what this pixel logs; 0,0 is the top left
    #[arg(long, value_name = "X,Y", value_parser = pixel)]
    pub console_only: Option<[u32; 2]>,
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub source: Source,
    /// Run again whenever a source changes
    #[arg(long)]
    pub watch: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Backend {
    Auto,
    Gpu,
    Cpu,
}

#[derive(Args)]
pub struct Run {
    /// The shader; `-` is standard input
    pub file: PathBuf,
    /// The function
    pub function: String,
    /// Its arguments, as JSON or as @FILE.json: a vector is an array, and a struct an object
    #[arg(value_name = "ARG", allow_negative_numbers = true, value_parser = argument)]
    pub arguments: Vec<Argument>,
    /// What runs it. Only a kernel can run on the GPU
    #[arg(long, value_enum, default_value = "cpu")]
    pub backend: RunBackend,
    /// Run a kernel's loops in order, in one invocation, to check a result
    #[arg(long)]
    pub serial: bool,
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub source: Source,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum RunBackend {
    Cpu,
    Gpu,
}

/// An argument of `run`.
#[derive(Clone)]
pub enum Argument {
    Json(serde_json::Value),
    File(PathBuf),
}

/// What a shader reads while it runs.
#[derive(Args)]
pub struct Inputs {
    /// Fill a buffer, an immediate, a field of one, or an override: `time=1.5`, `light.color=1,0.5,0`
    #[arg(long, value_name = "NAME=VALUE", value_parser = named(numbers))]
    pub set: Vec<(String, Vec<Number>)>,
    /// Load a 2D texture
    #[arg(long, value_name = "NAME=FILE.png", value_parser = named(|path| Ok(PathBuf::from(path))))]
    pub texture: Vec<(String, PathBuf)>,
    /// On the CPU, the loop iterations after which a shader is stopped
    #[arg(long, value_name = "COUNT")]
    pub step_limit: Option<u64>,
    /// On a GPU, the seconds after which naga-ts gives up and ends [default: 20]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
}

impl Inputs {
    /// Refuses the limit that the back end cannot keep.
    pub fn check_limits(&self, on_gpu: bool) -> anyhow::Result<()> {
        anyhow::ensure!(
            !on_gpu || self.step_limit.is_none(),
            "a GPU cannot count steps; give --time-limit in place of --step-limit, or use `--backend cpu`"
        );
        anyhow::ensure!(
            on_gpu || self.time_limit.is_none(),
            "--time-limit applies only to a GPU; the CPU takes --step-limit"
        );
        Ok(())
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or_else(|| "write a number of seconds above 0".to_owned())
}

fn named<T>(value: fn(&str) -> Result<T, String>) -> impl Fn(&str) -> Result<(String, T), String> + Clone {
    move |text| {
        let (name, rest) = text.split_once('=').ok_or("write NAME=VALUE")?;
        Ok((name.trim().to_owned(), value(rest)?))
    }
}

fn number(text: &str) -> Result<f64, String> {
    match text.trim() {
        "true" => Ok(1.),
        "false" => Ok(0.),
        text => text
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .ok_or(format!("`{text}` is not a number, `true` or `false`")),
    }
}

fn numbers(text: &str) -> Result<Vec<Number>, String> {
    let one = |text: &str| Ok(Number { rounded: number(text)?, exact: text.trim().parse().ok() });
    text.replace(['[', ']'], "").split(',').map(one).collect()
}

/// Quotes make a word of what would be a number, such as the key `"true"`.
fn choices(text: &str) -> Result<Vec<Choice>, String> {
    let mut choices: Vec<Choice> = Vec::new();
    for written in text.split(',').map(str::trim) {
        if written.is_empty() {
            return Err("a value is missing".into());
        }
        let value = number(written).map_or_else(|_| written.trim_matches('"').into(), Define::Number);
        if choices.iter().all(|earlier| earlier.value != value) {
            choices.push(Choice { written: written.into(), value });
        }
    }
    Ok(choices)
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=8192).contains(side));
    let sides = text.split_once('x').and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| "write a size such as 640x480, with sides from 1 to 8192".to_owned())
}

fn pixel(text: &str) -> Result<[u32; 2], String> {
    let place = text.split_once(',').and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    place.ok_or_else(|| "write a pixel such as 120,45".to_owned())
}

fn argument(text: &str) -> Result<Argument, String> {
    match text.strip_prefix('@') {
        Some("") => Err("write the name of a file after `@`".into()),
        Some(path) => Ok(Argument::File(path.into())),
        None => serde_json::from_str(text)
            .map(Argument::Json)
            .map_err(|error| format!("{error}; write JSON, or `@` and the name of a file that holds it")),
    }
}
