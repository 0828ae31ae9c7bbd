//! `naga-ts convert`.

use crate::session::{self, Failure, Session};
use anyhow::{Context, ensure};
use clap::Args;
use std::path::{Component, Path, PathBuf};

#[derive(Args)]
pub struct Convert {
    /// The WGSL files; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The file to write; with no output, the TypeScript is printed
    #[arg(long, short, value_name = "OUT", conflicts_with = "out_dir")]
    output: Option<PathBuf>,
    /// Write each NAME.wgsl as NAME.shade.ts under this folder, keeping the folders between them
    #[arg(long, value_name = "FOLDER")]
    out_dir: Option<PathBuf>,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
}

impl Convert {
    pub fn prints_result(&self) -> bool {
        self.output.is_none() && self.out_dir.is_none()
    }

    fn outputs(&self) -> anyhow::Result<Vec<PathBuf>> {
        let outputs = match &self.out_dir {
            Some(folder) => in_folder(folder, &self.files)?,
            None => {
                ensure!(self.files.len() == 1, "several files need --out-dir");
                self.output.iter().cloned().collect()
            }
        };
        for (index, output) in outputs.iter().enumerate() {
            ensure!(!outputs[..index].contains(output), "two of the files would both be {}", output.display());
            let is_new = output.symlink_metadata().is_err();
            ensure!(is_new || self.force, "{} exists; add --force to replace it", output.display());
        }
        Ok(outputs)
    }
}

/// Where each of `files` goes under `folder`, which stands for the deepest folder that holds them all.
fn in_folder(folder: &Path, files: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for file in files {
        ensure!(file != Path::new("-"), "standard input has no name to use under --out-dir; use -o");
        let mut path = PathBuf::new();
        for part in std::path::absolute(file).with_context(|| format!("cannot read {}", file.display()))?.components() {
            if part == Component::ParentDir { _ = path.pop() } else { path.push(part) }
        }
        paths.push(path.with_extension("shade.ts"));
    }
    let mut above = paths.iter().take(1).flat_map(|first| first.ancestors().skip(1));
    let common = above.find(|above| paths.iter().all(|path| path.starts_with(above)));
    let common = common.context("no one folder holds all the files")?;
    paths.iter().map(|path| Ok(folder.join(path.strip_prefix(common)?))).collect()
}

pub fn run(command: &Convert, session: &mut Session) -> Result<(), Failure> {
    let (outputs, mut converted) = (command.outputs()?, Vec::new());
    for file in &command.files {
        let result = convert(file, session).map(|typescript| converted.push(typescript.into_bytes()));
        session.record(result);
    }
    let (all, failed) = (command.files.len(), command.files.len() - converted.len());
    if failed > 0 {
        if all > 1 {
            session::note(&format!("note: {failed} of the {all} files cannot be converted, so none is written\n"));
        }
        return Ok(());
    }
    if outputs.is_empty() {
        return Ok(session::print(&converted.concat())?);
    }
    Ok(session.write(&outputs.iter().map(PathBuf::as_path).zip(converted).collect::<Vec<_>>())?)
}

fn convert(file: &Path, session: &mut Session) -> Result<String, Failure> {
    Ok(match session.piped(file)? {
        Some(text) => naga_ts::convert::from_wgsl("<stdin>", &text)?,
        None => naga_ts::convert::from_wgsl(file, &session.read_source(file)?)?,
    })
}
