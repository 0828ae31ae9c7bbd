//! An application that runs while its shader is edited.

use crate::{gpu, only};
use naga_ts::Error;
use std::path::Path;
use std::time::Duration;
use wgpu::BufferUsages;

naga_ts_macros::shaders! {
    #![reload]
    #[define(SIGN = -1)]
    mod live = "tests/api/shaders/reloaded.shade.ts";
}

naga_ts_macros::shaders! {
    #![reload(any())]
    mod released = "tests/api/shaders/reloaded.shade.ts";
}

const SOURCE: &str = include_str!("shaders/reloaded.shade.ts");

struct Application {
    folder: tempfile::TempDir,
    shader: live::Shader,
    pipeline: wgpu::ComputePipeline,
}

impl Application {
    /// It follows a copy of the sources.
    fn start() -> Self {
        let (folder, mut shader) = (tempfile::tempdir().unwrap(), live::Shader::new(&gpu().device));
        for name in ["reloaded.shade.ts", "reloaded-bonus.ts"] {
            std::fs::copy(Path::new("tests/api/shaders").join(name), folder.path().join(name)).unwrap();
        }
        shader.reload_from(folder.path().join("reloaded.shade.ts"));
        Self { folder, pipeline: shader.compute_pipeline(live::MAIN), shader }
    }

    fn frame(&mut self) -> Option<Result<(), Error>> {
        let outcome = self.shader.reload(|shader| {
            shader.render_pipeline(live::VS, Some(live::FS), &[Some(wgpu::TextureFormat::Rgba8Unorm.into())], |_| {});
            shader.compute_pipeline(live::MAIN)
        });
        Some(outcome?.map(|fresh| self.pipeline = fresh))
    }

    /// Saves a file, and runs frames until that has an outcome.
    fn save(&mut self, name: &str, text: &str) -> Result<(), Error> {
        std::fs::write(self.folder.path().join(name), text).unwrap();
        let frame = |_| {
            std::thread::sleep(Duration::from_millis(10));
            self.frame()
        };
        (0..6000).find_map(frame).expect("the save is noticed")
    }

    fn edit(&mut self, from: &str, to: &str) -> Result<(), Error> {
        assert!(SOURCE.contains(from), "{from}");
        self.save("reloaded.shade.ts", &SOURCE.replace(from, to))
    }

    /// What the pipeline computes, which a new one from the shader must too.
    fn result(&self) -> f32 {
        let gpu = gpu();
        let [kept, new] = [&self.pipeline, &self.shader.compute_pipeline(live::MAIN)].map(|pipeline| {
            let written = gpu.buffer(&[0; 4], BufferUsages::STORAGE | BufferUsages::COPY_SRC);
            let settings = live::Settings { bias: 4., ..Default::default() };
            let settings = gpu.buffer(bytemuck::bytes_of(&settings), BufferUsages::UNIFORM);
            let group =
                live::Group0 { out: written.slice(..), settings: settings.slice(..), spare: settings.slice(..) };
            gpu.compute(|pass| {
                pass.set_pipeline(pipeline);
                group.create(&gpu.device).set(pass);
                pass.dispatch_workgroups(1, 1, 1);
            });
            bytemuck::pod_read_unaligned::<f32>(&gpu.read_buffer(&written).unwrap())
        });
        assert_eq!(kept, new);
        kept
    }
}

#[test]
fn edits_reach_the_pipeline_and_a_mistake_leaves_the_last_good_one() {
    let mut application = Application::start();
    assert!(application.frame().is_none());
    assert_eq!(application.result(), -34.);
    application.edit("* 10", "* 100").unwrap();
    assert_eq!(application.result(), -304.);
    application.shader.overrides.scale = 2.;
    application.save("reloaded-bonus.ts", "export const BONUS = 1;").unwrap();
    assert_eq!(application.result(), -610.);

    assert_eq!(only(&application.edit("* 10", "* tne").unwrap_err()).0, 19);
    assert!(application.frame().is_none(), "a mistake is reported once");
    application.edit("reloaded-bonus", "later").unwrap_err();
    assert_eq!(application.result(), -610.);
    application.save("later.ts", "export const BONUS = 6;").unwrap();
    assert_eq!(application.result(), -80.);
}

#[test]
fn it_follows_its_own_source_and_an_edit_before_the_first_frame() {
    assert!(live::Shader::new(&gpu().device).reload(|_| ()).is_none());
    released::Shader::new(&gpu().device).compute_pipeline(released::MAIN);
    let mut application = Application::start();
    application.edit("* 10", "* 20").unwrap();
    assert_eq!(application.result(), -64.);
}

#[test]
fn an_edit_that_the_rust_does_not_fit_is_refused_at_its_line() {
    let mut application = Application::start();
    for (from, to, line, words) in [
        (
            "gain: f32 = 3;\n  bias: f32;",
            "bias: f32;\n  gain: f32 = 3;",
            9,
            "`Settings.bias` of `settings` is a `f32` at byte 0, but in the compiled Rust it is a `f32` at byte 4",
        ),
        ("\"off\";", "\"off\"; more: f32;", 11, "`Settings.more` of `settings` is new"),
        ("\"off\"", "\"out\"", 11, "`on = 0, out = 1`, but in the compiled Rust it is `off = 0, on = 1`"),
        ("f32 = 3", "f32 = 5", 8, "the first value of `Settings.gain` is 5"),
        ("COUNT = 1", "COUNT = 2", 3, "the constant `COUNT` is 2"),
        ("override<f32> = 1", "override<f32> = 2", 5, "the override `scale`"),
        ("declare const settings", "@group(1) @binding(0) declare const settings", 15, "group 1"),
        ("vec4(1)", "vec4(settings.gain)", 15, "the use of `settings` in the fragment stage is new"),
        ("+ BONUS", "+ spare", 16, "the use of `spare` in the compute stage is new"),
        ("lanes * 2", "lanes + 2", 18, "the workgroup of `main`"),
        ("i < xs.length", "i < xs.length - 1", 22, "the kernel `double`"),
        ("location<0", "location<1", 26, "the vertex layout of `vs`"),
        ("export const fs", "export const paint", 1, "the entry `fs` is gone"),
        ("vec4(1)", "vec4u(1)", 1, "wgpu refuses"),
    ] {
        let error = application.edit(from, to).unwrap_err();
        let is_meant = |each: &naga_ts::Diagnostic| {
            each.message.contains(words) && error.sources().location(each.span).line == line
        };
        assert!(error.diagnostics().iter().any(is_meant), "{to}: {error}");
        assert_eq!(application.result(), -34.);
    }
}

#[test]
fn an_edit_that_asks_nothing_new_of_the_rust_is_taken() {
    let mut application = Application::start();
    for (from, to, result) in [
        ("settings.gain * 10 + settings.bias", "7", -7.),
        ("export const COUNT", "/** Moves each line. */\n\nexport const MORE = 2, COUNT", -34.),
        ("export const fs", "export const other = fragment(() => vec4(spare));\nexport const fs", -34.),
        ("*= 2", "*= 3", -34.),
    ] {
        application.edit(from, to).unwrap();
        assert_eq!(application.result(), result);
    }
    let mut xs = [1., 2.];
    pollster::block_on(live::DoubleKernel::new(&application.shader).unwrap().run(&gpu().queue, &mut xs)).unwrap();
    assert_eq!(xs, [3., 6.]);
}
