//! `naga-ts init` and `naga-ts declare`, which write what TypeScript's own tools need.

use crate::session::{Failure, Unreadable, note};
use anyhow::Context;
use naga_ts::{FileLoader, Loader};
use std::io::{ErrorKind, Write};
use std::path::Path;

/// Its own project, so that a shader's names never meet those of the DOM or of Node.
const SETTINGS: &str = r#"{
  "compilerOptions": {
    "noEmit": true,
    "target": "es2022",
    "useDefineForClassFields": false,
    "lib": ["es2023"],
    "types": [],
    "module": "esnext",
    "moduleResolution": "bundler",
    "moduleDetection": "force",
    "allowImportingTsExtensions": true,
    "allowArbitraryExtensions": true,
    "experimentalDecorators": true,
    "strictNullChecks": true
  },
  "include": ["**/*.shade.ts", "naga-ts.d.ts"]
}
"#;

pub fn run(folder: &Path) -> anyhow::Result<()> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    for (name, text) in [("naga-ts.d.ts", &*naga_ts::editor::declarations()), ("tsconfig.shaders.json", SETTINGS)] {
        let path = folder.join(name);
        match std::fs::File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())) {
            Ok(()) => note(&format!("wrote {}\n", path.display())),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                note(&format!("kept {}; delete it to get a new one\n", path.display()))
            }
            Err(error) => return Err(error).with_context(|| format!("cannot write {}", path.display())),
        }
    }
    note("in a tsconfig.json for other code, add \"**/*.shade.ts\" and \"**/naga-ts.d.ts\" to \"exclude\"\n");
    Ok(())
}

pub fn declare(file: &Path) -> Result<(), Failure> {
    let wgsl = FileLoader::new().read(file).map_err(|error| anyhow::Error::new(Unreadable::new(file, &error)))?;
    let (text, path) = (naga_ts::editor::wgsl_declarations(file, &wgsl)?, file.with_extension("d.wgsl.ts"));
    std::fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
    note(&format!("wrote {}\n", path.display()));
    Ok(())
}
