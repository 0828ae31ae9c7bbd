//! The options of a call.

use naga_ts::{Define, Frontend, emit};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    Wgsl,
    Msl,
    Hlsl,
    Glsl,
    Spirv,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "an override is a finite number or a boolean")]
enum Number {
    Bool(bool),
    Float(f64),
}

impl From<Number> for f64 {
    fn from(number: Number) -> Self {
        match number {
            Number::Bool(truth) => truth.into(),
            Number::Float(float) => float,
        }
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a define is a finite number, a boolean or a string")]
enum Given {
    Number(Number),
    Word(String),
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Settings {
    pub path: String,
    defines: BTreeMap<String, Given>,
    console: bool,
    pub targets: Vec<Target>,
    entry: Option<String>,
    overrides: BTreeMap<String, Number>,
    flip_y: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let (defines, console, entry, overrides, flip_y) = Default::default();
        Self { path: "shader.ts".into(), targets: vec![Target::Wgsl], defines, console, entry, overrides, flip_y }
    }
}

impl Settings {
    pub fn frontend(&self) -> Frontend {
        let frontend = Frontend::new().with_loader(crate::host::Files).console(self.console);
        self.defines.iter().fold(frontend, |frontend, (name, given)| match given {
            Given::Number(number) => frontend.define(name, Define::Number((*number).into())),
            Given::Word(word) => frontend.define(name, word.as_str()),
        })
    }

    pub fn options(&self) -> emit::Options {
        let overrides = self.overrides.iter().map(|(name, number)| (name.clone(), (*number).into())).collect();
        emit::Options { entry: self.entry.clone(), overrides, flip_y: self.flip_y, debug: false }
    }
}
