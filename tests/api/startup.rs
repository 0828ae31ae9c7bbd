//! What an imported file may do as JavaScript loads it.

use naga_ts::{Code, Frontend};
use std::path::Path;

/// The shader uses all of this but `spare`.
const SHARED: &str = "
    import { upload } from 'a-package-of-the-host';
    let n = 0.5;
    let spare = 0;
    const TABLE = [1.5, 2.5];
    interface Row { x: f32; ys: array<f32, 2> }
    const ROWS: array<Row, 1> = [{ x: 1, ys: [1, 2] }];
    const UP = vec3(0, 1, 0);
    class Tally { static total = 0.5; static spare = 0; static add() { this.total++; } }
    namespace Space { export let m = 0.5; }
    export const read = () => n + TABLE[0] + ROWS[0].x + UP.y + Tally.total + Space.m;
";

const WRITES: &[&str] = &[
    "const a = n++;",
    "const a = (n as number)! += 1;",
    "const a = ([n] = [1]);",
    "const a = ({ x: n } = { x: 1 });",
    "const a = Space.m++;",
    "const a = (UP.x = 1);",
    "const a = delete ROWS[0].x;",
    "enum E { A = n++ }",
    "namespace Inner { const a = `${n++}`; }",
    "function f() { for (n of [1]); } const a = f();",
    "function f(x = n++) {} const a = f();",
    "function f(x: inout<f32>) { x++; } const a = f(n);",
    "function f(@out x: f32) { x = 1; } const a = f(TABLE[0]);",
    "function f(depth) { return depth ? f(depth - 1) : TABLE; } const a = f(2).pop();",
    "const f = (...all) => all[1].fill(0); const a = f(0, TABLE);",
    "const f = ({ ys }) => ys.sort(); const a = f(...ROWS);",
    "const f = () => n++; const a = f.call(null), b = 1;",
    "function f() { this[0] = 1; } const a = f.bind(TABLE)();",
    "const f = (strings, xs) => xs.shift(); const a = f`${TABLE}`;",
    "const make = () => () => n++; const a = make()();",
    "let late; const f = () => late.reverse(); const a = (late = TABLE, f());",
    "function* f() { yield TABLE; } const a = [...f()][0].push(1);",
    "async function f() { return TABLE; } const a = f().then((xs) => xs.push(1));",
    "function f() { try { throw TABLE; } catch (xs) { xs[0] = 1; } } const a = f();",
    "const a = Tally.add();",
    "class Heir extends Tally { static { super.add(); } }",
    "class C { static x = Tally.total++; }",
    "class C { static { C.f(); } static f() { n = 1; } }",
    "class C { id = n++; } class D extends C {} const a = new D();",
    "class C { constructor(xs) { xs.pop(); } } class D extends C { constructor() { super(TABLE); } } let a = new D();",
    "class C { constructor(private xs) {} clear() { this.xs.fill(0); } } const a = new C(TABLE).clear();",
    "class C { get id() { return n++; } } const a = new C().id;",
    "class C { set id(x) { n = x; } } const a = (new C().id = 1);",
    "class C { #f = () => n++; g() { this.#f(); } } const a = new C().g();",
    "const M = (B) => class extends B { static id = n++; }; const C = M(Tally);",
    "const mark = () => { n++; }; @mark class C {}",
    "const o = { f(xs) { xs[0] = 1; } }; const a = o.f(TABLE);",
    "const o = { valueOf() { return n++; } }; const a = +o;",
    "const o = { *[Symbol.iterator]() { yield TABLE; } }; const a = [...o][0].pop();",
    "const o = { xs: TABLE }; const a = { ...o }.xs.reverse();",
    "const alias = spare ? [] : TABLE; const a = alias.copyWithin(0, 1);",
    "const a = ROWS.forEach((row) => { row.x = 2; });",
    "const a = ROWS.filter(Boolean).map((row) => row.ys)[0].splice(0, 1);",
    "const a = ROWS.find((row) => row.x)?.ys.reverse();",
    "const a = [...ROWS.entries()].map(([, row]) => row.x++);",
    "const a = [1].reduce((xs, x) => (xs[0] = x, xs), TABLE);",
    "const a = Array.from({ length: 2 }, () => n++);",
    "const a = new Map([['t', TABLE]]).get('t').unshift(1);",
    "const a = Object.assign(ROWS[0], { x: 2 });",
    "const a = Object.assign(Tally, { total: 2 });",
    "const a = Object.freeze({ TABLE }).TABLE['reverse']();",
    "const a = Array.prototype.reverse.call(TABLE);",
    "const a = upload({ data: TABLE });",
    "class C extends upload {} const a = new C().send(TABLE);",
];

const HARMLESS: &[&str] = &[
    "const a = spare++ + Tally.spare++;",
    "const f = () => n++; const handlers = [f, { f }], count = handlers.length;",
    "const a = new Float32Array(TABLE).fill(n), b = a.set(TABLE, 0), c = upload(a);",
    "const a = [...TABLE].reverse(), b = TABLE.slice().sort(), c = Array.from(TABLE).fill(0);",
    "const a = TABLE.map((x) => [x]).forEach((row) => row.push(1));",
    "const a = ROWS.flatMap((row) => [row.x, ...row.ys]).sort();",
    "const a = ROWS.reduce((all, row) => (all.push(row), all), []);",
    "const a = ROWS.map((row) => ({ ...row, id: 0 })).map((row) => row.id++);",
    "const a = structuredClone(ROWS)[0].ys.reverse();",
    "const o = { table: TABLE, log: [] }; const a = o.log.push(1);",
    "const o = { f(n) { n++; } }; const a = o.f(n);",
    "function pack(xs) { const to = []; for (const x of xs) to.push(x); return to; } const a = pack(TABLE).pop();",
    "class C { constructor(public x) { this.x++; } reset() { n = 0; } } const a = new C(TABLE[0]);",
    "class C { f() { n++; } } class D extends C { f() {} } const a = new D().f();",
    "class C { id = n++; static all = new Set([TABLE]); static { this.all.clear(); } }",
    "const a = Object.freeze(TABLE), b = JSON.stringify(ROWS), c = Math.max(...TABLE);",
    "const a = device.queue.writeBuffer(buffer, 0, TABLE), b = cache.set('table', TABLE);",
    "const a = upload(new Float32Array(TABLE), [...TABLE], ROWS[0].x, ROWS.length, n);",
];

/// The codes of the errors in a shader whose library also holds `code`.
fn errors(code: &str) -> Vec<Code> {
    let library = format!("{SHARED}{code}");
    let loader = move |path: &Path| (path == "library.ts").then(|| library.clone());
    let compiled = Frontend::new().with_loader(loader).compile("export { read } from './library';");
    compiled.err().iter().flat_map(|error| error.diagnostics()).map(|error| error.code).collect()
}

#[test]
fn a_write_to_what_the_shader_uses_is_refused() {
    let missed: Vec<_> = WRITES.iter().filter(|code| errors(code) != [Code::TopLevel]).collect();
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn any_other_code_is_skipped() {
    let refused: Vec<_> = HARMLESS.iter().filter(|code| !errors(code).is_empty()).collect();
    assert!(refused.is_empty(), "{refused:#?}");
}

#[test]
fn a_long_chain_of_calls_is_followed() {
    let chain: String = (0..3000).map(|index| format!("const f{index} = (xs) => f{}(xs);", index + 1)).collect();
    assert_eq!(errors(&format!("{chain} const f3000 = (xs) => xs; const a = f0(TABLE).pop();")), [Code::TopLevel]);
}
