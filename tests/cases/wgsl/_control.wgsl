struct Cell { value: f32, hits: array<u32, 2> }

@group(0) @binding(0) var<storage, read_write> out: array<f32>;
var<workgroup> counter: atomic<u32>;
var<private> cells: array<Cell, 2>;

fn classify(n: i32) -> f32 {
    switch n {
        case 1, 2: { return 10; }
        case 3, default: {
            if n == 3 { break; }
            return 30;
        }
        case 4 { }
    }
    return 20;
}

@compute @workgroup_size(1)
fn main() {
    // The `continuing` block sees what the body read, and not what is there by then.
    var i = 0;
    var sum = 0.0;
    loop {
        let before = i;
        let cell = cells[0];
        let place = &cells[i % 2];
        i += 1;
        cells[0].value += 1;
        if i == 2 { continue; }
        sum += 100;
        continuing {
            sum += f32(before) + cell.value;
            place.hits[1]++;
            break if before >= 2;
        }
    }
    out[0] = sum;
    out[1] = f32(cells[0].hits[1]) + 10 * f32(cells[1].hits[1]);
    out[2] = classify(2) + classify(3) + classify(4) + classify(9);

    var copy = cells[0];
    let kept = copy;
    copy.value = -1;
    cells[1] = copy;
    copy.value = -2;
    out[3] = kept.value;
    out[4] = cells[1].value;

    // A variable in a loop starts afresh on each trip.
    for (var trip = 0u; trip < 2; trip++) {
        var fresh: Cell;
        fresh.value += 1;
        out[5] += fresh.value;
    }

    var zero = 0;
    var far = 33u;
    out[6] = f32(i / zero) + f32(1u << far);
    out[7] = (sum + 0.5) % -4;
    atomicAdd(&counter, 5u);
    let swap = atomicCompareExchangeWeak(&counter, 0u, 1u);
    out[8] = f32(swap.old_value + atomicLoad(&counter));
    let mask = (vec2(sum, 0) == vec2(206.0)) | vec2(false, i < 0);
    out[9] = f32(any(mask) & !all(mask));
    let turn = mat2x2(0, 1, -1, 0) * vec2(sum, 1).yx;
    out[10] = turn.x + modf(sum / 4).fract + f32(arrayLength(&out) > 10);
    out[11] = bitcast<f32>(bitcast<u32>(sum) ^ 0x80000000);
}
