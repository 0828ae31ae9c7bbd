enable f16;
enable wgpu_int16;

struct Totals { wide: atomic<u64>, float: atomic<f32>, short: vec2<u16>, half: mat2x2h }
struct Push { scale: f32 }

@group(0) @binding(0) @coherent var<storage, read_write> totals: Totals;
@group(0) @binding(1) var counts: texture_storage_2d<r32uint, atomic>;
var<immediate> push: Push;

const THIRD = 1.0 / 3.0;

fn scramble(x: u64) -> i64 {
    let mixed = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9lu + (31lu + 18446744073709551615lu - 0xfffffffffffffffflu);
    return i64(mixed + (1lu << u32(x))) + i64(-9223372036854775807 - 1) + (31li - 1002003004005006li + -0x7fffffffffffffli);
}

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32, @builtin(subgroup_size) lanes: u32) {
    atomicMax(&totals.wide, u64(scramble(u64(i))));
    atomicAdd(&totals.float, push.scale);
    totals.short = vec2<u16>(vec2(i)) + u16(1);
    var half = 1h;
    half *= 2.0 * THIRD + sqrt(2h) - 0.5;
    totals.half[0] = vec2(half, 1) * THIRD;
    textureAtomicAdd(counts, vec2(0, 0), subgroupAdd(1u) + quadSwapX(i) + subgroupBallot(true).x + subgroupShuffle(lanes, 1u));
    subgroupBarrier();
}
