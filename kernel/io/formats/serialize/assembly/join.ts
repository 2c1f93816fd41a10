// Makes rows, objects and lists of cells.
import { code, copy, putByte } from "../../../../compute/text/assembly/ascii";
import { endCell, firstCell, isPresent, putMissing, rowCount } from "./cells";

function putCell(target: usize, end: usize): usize {
  const start = <usize>load<u32>(end);
  return inline.always(copy(target, start, <usize>load<u32>(end, 4) - start));
}

/**
 * Joins a cell of each column, with fixed text before, between and after them. A row whose cells are all empty counts as missing.
 * @param columns The address of each column's ends.
 * @param glue The ends of the fixed texts, which are one more than the columns.
 */
export function joinColumns(columns: usize, count: i32, glue: usize): void {
  const last = <usize>(count << 2);
  const glueLength = <usize>(load<u32>(glue + last, 4) - load<u32>(glue));
  let target = firstCell;
  for (let row = 0; row < rowCount; row++) {
    const start = target;
    if (inline.always(isPresent(row))) {
      for (let at: usize = 0; at < last; at += 4) {
        target = inline.always(putCell(target, glue + at));
        target = inline.always(putCell(target, load<u32>(columns + at) + (row << 2)));
      }
      target = inline.always(putCell(target, glue + last));
    }
    if (target == start || (target - start == glueLength && count > 0)) target = putMissing(start);
    endCell(row, target);
  }
}

/** Makes JSON arrays. The first of `offsets` is the number of the first cell of `items`. */
export function joinItems(offsets: usize, items: usize): void {
  items -= load<u32>(offsets) << 2;
  let target = firstCell;
  for (let row = 0; row < rowCount; row++, offsets += 4) {
    if (inline.always(isPresent(row))) {
      const first = load<u32>(offsets);
      const end = load<u32>(offsets, 4);
      target = putByte(target, code("["));
      for (let item = first; item < end; item++) {
        target = putByte(inline.always(putCell(target, items + (item << 2))), code(","));
      }
      target = putByte(target - <usize>(first < end), code("]"));
    } else target = inline.always(putMissing(target));
    endCell(row, target);
  }
}

/** Gives each row the cell of `entries` that its code names. */
export function pickCells(codes: usize, entries: usize): void {
  let target = firstCell;
  for (let row = 0; row < rowCount; row++, codes += 4) {
    if (inline.always(isPresent(row))) target = inline.always(putCell(target, entries + (load<u32>(codes) << 2)));
    else target = inline.always(putMissing(target));
    endCell(row, target);
  }
}
