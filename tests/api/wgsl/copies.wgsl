struct Hit { t: f32, id: u32 }
struct Pair { near: Hit, far: Hit }

@group(0) @binding(0) var<storage, read_write> hits: array<Hit>;
@group(0) @binding(1) var<uniform> preset: Hit;
var<private> last: Hit;

fn nearer(a: Hit, b: Hit) -> Hit {
    if a.t < b.t { return a; }
    return b;
}

fn no_copies(i: u32, j: u32) -> Hit {
    let first = hits[i];
    hits[i] = hits[j];
    hits[j] = first;
    var best = preset;
    best.id = i;
    var found: Hit;
    if i < j { found = first; } else { found = best; }
    return nearer(found, first);
}

fn copies(given: Hit, i: u32) -> f32 {
    var own = given;
    own.t = 1;
    let before = hits[i];
    hits[i].t = 2;
    last = own;
    own.t = 3;
    return before.t;
}

fn reset(hit: ptr<function, Hit>, count: ptr<function, u32>) {
    *hit = Hit();
    *count += 1;
}

fn advance(hit: ptr<function, Hit>) {
    (*hit).t += 1;
}

fn pointers(start: u32) -> u32 {
    var i = start;
    let hit = &hits[i];
    let id = &hits[i].id;
    i++;
    hit.t = 0;
    *id = 1;
    var own = Hit(1, 2);
    advance(&own);
    reset(&own, &i);
    return i;
}

fn replace() -> f32 {
    last = Hit(1, 1);
    return 2;
}

fn overtaken() {
    last.t = replace();
}
