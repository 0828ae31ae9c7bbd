//! Defines on the command line, and the native features there.

use crate::commands::{pixels, tsc};
use crate::{folder_with, naga_ts, repository, run};
use serde_json::{Value, json};

const SOURCE: &str = r#"enum Quality { Low, High }
export const MSAA: define<bool> = false;
export const MODE: define<"a" | "b" | "true"> = "a";
export const QUALITY: define<Quality> = Quality.Low;
declare const gain: when<MSAA, uniform<f32>>;
export const read = (): f32 => (MODE === "a" ? 1 : gain);
const_assert(MSAA || QUALITY === Quality.Low, "needs MSAA");
export const mode = (): u32 => (MODE === "true" ? 10 : 20) + QUALITY;"#;

#[test]
fn check_says_which_combinations_have_each_mistake() {
    let folder = folder_with(&[("a.ts", SOURCE)]);
    let lists = "-D MSAA=true,false -D MODE=a,b,\"true\" -D QUALITY=Low,High";
    let (status, _, errors) = run(&mut naga_ts(folder.path(), &format!("check a.ts {lists}")));
    let headings: Vec<_> = errors.lines().filter(|line| line.starts_with("error")).collect();
    let wanted = [
        "error[TS8129]: `gain` does not exist while `MSAA` is false [when MSAA=false and MODE=b,\"true\"]",
        "error[TS8131]: this assertion fails: needs MSAA [when MSAA=false and QUALITY=High]",
    ];
    assert_eq!((status, &headings[..]), (1, &wanted[..]));

    let mut piped = naga_ts(folder.path(), "check - --message-format json -D MSAA=true,false -D MODE=b");
    let (_, output, _) = run(piped.stdin(std::fs::File::open(folder.path().join("a.ts")).unwrap()));
    assert_eq!(serde_json::from_str::<Value>(&output).unwrap()["when"], json!([{ "MSAA": ["false"] }]));
    assert_eq!(run(&mut naga_ts(folder.path(), "check a.ts -D MSAA=true -D MODE=a,b")), (0, "".into(), "".into()));
}

#[test]
fn only_check_takes_lists_and_not_too_many() {
    let folder = folder_with(&[("a.ts", SOURCE)]);
    let many: String = (0..80).map(|index| format!(" -D A{index}=0,1")).collect();
    for (arguments, said) in [
        ("build a.ts -D MSAA=true,false".to_owned(), "only `check` takes a list"),
        (format!("check a.ts{many}"), "over 4096 combinations"),
        ("check a.ts -D MSA=true,false".to_owned(), "did you mean `MSAA`"),
        ("check a.ts -D MSAA=true,".to_owned(), "a value is missing"),
    ] {
        let (status, _, errors) = run(&mut naga_ts(folder.path(), &arguments));
        assert_eq!((status, errors.matches(said).count()), (2, 1), "{errors}");
    }
    let arguments = "run a.ts mode -D MSAA=true -D MODE=\"true\" -D QUALITY=High";
    assert_eq!(run(&mut naga_ts(folder.path(), arguments)).1, "11\n");
}

#[test]
fn render_sets_long_integers_and_every_sort_of_override() {
    let source = "declare const seed: uniform<u64>; declare const base: override<f32, { id: 3, required: true }>;
        const twice: override<f32> = base * 2;
        export const fs = fragment(() => vec4(f32(u32(seed)) / 255, twice / 255, 0, 1));";
    let folder = folder_with(&[("a.ts", source)]);
    for backend in ["gpu", "cpu"] {
        let render = format!("render a.ts -o a.png --size 1x1 --backend {backend} --set seed=9223372036854775815");
        let (status, _, errors) = run(&mut naga_ts(folder.path(), &render));
        assert!(status != 0 && errors.contains("`base`"), "{errors}");
        let (status, _, errors) = run(&mut naga_ts(folder.path(), &format!("{render} --set base=4")));
        assert_eq!((status, &*errors), (0, ""));
        assert_eq!(pixels(&folder.path().join("a.png")), [7, 8, 0, 255]);
    }
}

#[test]
fn render_says_what_it_cannot_supply() {
    let source = r#"declare const scene: acceleration_structure; declare const video: texture_external;
        declare const maps: group<1, binding<0, binding_array<texture_2d<f32>>>>;
        export const rays = fragment(() => vec4(traceRay(scene, vec3(0), vec3(1))?.t ?? 0));
        export const frame = fragment(() => textureLoad(video, vec2u(0)));
        export const map = fragment(() => textureLoad(maps[1], vec2u(0), 0));"#;
    let folder = folder_with(&[("a.ts", source)]);
    for (entry, backend, said) in [
        ("rays", "gpu", "cannot fill the acceleration structure `scene`"),
        ("frame", "gpu", "cannot fill the external texture `video`"),
        ("map", "gpu", "cannot fill the binding array `maps`"),
        ("rays", "cpu", "has no ray queries"),
    ] {
        let arguments = format!("render a.ts -o a.png --entry {entry} --backend {backend}");
        let (status, _, errors) = run(&mut naga_ts(folder.path(), &arguments));
        assert!(status != 0 && errors.contains(said), "{errors}");
    }
}

#[test]
fn tsc_takes_the_pages_on_variants_and_native_features() {
    let own = "type u64 = vec2u; type when<T> = T[]; interface RayDesc { far: f32 }
        const task = (x: u64, xs: when<f32>, ray: RayDesc): f32 => f32(x.x) + xs[0] + ray.far;
        export const f = () => task(vec2u(1), [2], { far: 3 });";
    let folder = folder_with(&[("own.shade.ts", own)]);
    for page in ["variants", "native"] {
        let text = std::fs::read_to_string(repository().join(format!("docs/language/{page}.md"))).unwrap();
        for (index, block) in text.split("```ts\n").skip(1).enumerate() {
            let path = folder.path().join(format!("{page}{index}.shade.ts"));
            std::fs::write(path, block.split("```").next().unwrap()).unwrap();
        }
    }
    assert_eq!(run(&mut naga_ts(folder.path(), "init")).0, 0);
    let settings = folder.path().join("tsconfig.shaders.json");
    std::fs::write(&settings, std::fs::read_to_string(&settings).unwrap().replace("strictNullChecks", "strict"))
        .unwrap();
    assert_eq!(tsc(folder.path()), (String::new(), String::new()));
    assert_eq!(run(&mut naga_ts(folder.path(), "check own.shade.ts")).2, "");
}
