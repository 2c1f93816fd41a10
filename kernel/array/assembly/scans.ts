// Running sums and products in place, down the columns of slabs that each have `rows` rows of `width` values.
// `running` has a row for each slab: the values that it starts from, and afterwards those that it ends with.
import { forWidths, the, Type } from "../../simd/assembly/loops";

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

class Scan<Op> {
  run<T>(count: usize, values: usize, running: usize, rows: usize, width: usize): void {
    const rowBytes = width * sizeof<T>();
    for (const end = values + count * sizeof<T>(); values < end; running += rowBytes) {
      const slabEnd = values + rows * rowBytes;
      if (width == 1) {
        let total = load<T>(running);
        do store<T>(values, (total = the<Op>().of<T>(total, load<T>(values))));
        while ((values += sizeof<T>()) < slabEnd);
        store<T>(running, total);
        continue;
      }
      for (let column: usize = 0; column < rowBytes; column += sizeof<T>(), values += sizeof<T>()) {
        store<T>(values, the<Op>().of<T>(load<T>(running + column), load<T>(values)));
      }
      for (; values < slabEnd; values += sizeof<T>()) {
        store<T>(values, the<Op>().of<T>(load<T>(values - rowBytes), load<T>(values)));
      }
      memory.copy(running, slabEnd - rowBytes, rowBytes);
    }
  }
}

export function cumsum(type: Type, count: usize, values: usize, running: usize, rows: usize, width: usize): void {
  forWidths<Scan<Sum>>(type, count, values, running, rows, width);
}

export function cumprod(type: Type, count: usize, values: usize, running: usize, rows: usize, width: usize): void {
  forWidths<Scan<Product>>(type, count, values, running, rows, width);
}
