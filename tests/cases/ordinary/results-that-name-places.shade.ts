// A result names its place through names, loops, keys and other such calls.
// out: 7 8 9 2 5
declare const out: storage<f32[], "read_write">;

interface Cell { value: f32 }

class Grid {
  cells = [{ value: 0 }, { value: 1 }, { value: 2 }];
  at(i: i32) {
    return this.cells[i];
  }
  last() {
    return this.at(2);
  }
  named(i: i32) {
    const cell = this.cells[i];
    return cell;
  }
  holding(value: f32) {
    for (const cell of this.cells) if (cell.value === value) return cell;
    return this.cells[0];
  }
}

const pick = (pair: Record<"a" | "b", Cell>, key: "a" | "b") => pair[key];

@compute([1])
export function main() {
  const grid = new Grid();
  grid.holding(out[63] + 1).value = 8;
  grid.named(0).value = 7;
  grid.last().value = 9;
  grid.cells.forEach((cell, i) => { out[i] = cell.value; });
  const pair: Record<"a" | "b", Cell> = { a: { value: 2 }, b: { value: 3 } };
  pick(pair, out[63] > 0 ? "a" : "b").value = 5;
  out[3] = pick(pair, "a").value;
  out[4] = pair.b.value;
}
