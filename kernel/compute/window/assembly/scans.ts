// Running sums and products down the columns of slabs that each have `rows` rows of `width` values.
// `running` has a row for each slab: the values that it starts from, and afterwards those that it ends with.
import { forWidths, the, Type } from "../../elementwise/assembly/loops";

class Sum {
  @inline of<T>(a: T, b: T): T {
    return (a + b) as T;
  }
}

class Product {
  @inline of<T>(a: T, b: T): T {
    return (a * b) as T;
  }
}

/** `forWidths` passes on only so many arguments. */
let slabRows: usize = 0;

class Scan<Op> {
  run<T>(count: usize, out: usize, values: usize, running: usize, width: usize): void {
    const rowBytes = width * sizeof<T>();
    const distance = values - out;
    for (const end = out + count * sizeof<T>(); out < end; running += rowBytes) {
      const slabEnd = out + slabRows * rowBytes;
      if (width == 1) {
        let total = load<T>(running);
        do store<T>(out, (total = the<Op>().of<T>(total, load<T>(out + distance))));
        while ((out += sizeof<T>()) < slabEnd);
        store<T>(running, total);
        continue;
      }
      for (let column: usize = 0; column < rowBytes; column += sizeof<T>(), out += sizeof<T>()) {
        store<T>(out, the<Op>().of<T>(load<T>(running + column), load<T>(out + distance)));
      }
      for (; out < slabEnd; out += sizeof<T>()) {
        store<T>(out, the<Op>().of<T>(load<T>(out - rowBytes), load<T>(out + distance)));
      }
      memory.copy(running, slabEnd - rowBytes, rowBytes);
    }
  }
}

export function cumsum(
  type: Type,
  count: usize,
  out: usize,
  values: usize,
  running: usize,
  rows: usize,
  width: usize,
): void {
  slabRows = rows;
  forWidths<Scan<Sum>>(type, count, out, values, running, width);
}

export function cumprod(
  type: Type,
  count: usize,
  out: usize,
  values: usize,
  running: usize,
  rows: usize,
  width: usize,
): void {
  slabRows = rows;
  forWidths<Scan<Product>>(type, count, out, values, running, width);
}
