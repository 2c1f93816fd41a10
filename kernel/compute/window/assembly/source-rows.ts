// Lists the rows that windows take their values from. Row -1 is none, and a `validity` of 0 has every row present.
import { isMissing } from "../../runtime/assembly/layout";
import { bitAt, item, setItem } from "./groups";

export function shiftedRows(rows: usize, starts: usize, runs: i32, periods: i32): void {
  for (let run = 0; run < runs; run++) {
    const start = item<i32>(starts, run);
    for (let row = start, end = item<i32>(starts, run + 1); row < end; row++)
      setItem<i32>(rows, row, select(-1, row - periods, row - start < periods));
  }
}

/** Sets the bits of the rows that are filled. The others take their own value. `step` is 1 to fill from earlier rows, or -1. */
export function filledRows(rows: usize, validity: usize, starts: usize, runs: i32, limit: i32, step: i32): void {
  for (let run = 0; run < runs; run++) {
    const first = step > 0 ? item<i32>(starts, run) : item<i32>(starts, run + 1) - 1;
    const stop = step > 0 ? item<i32>(starts, run + 1) : item<i32>(starts, run) - 1;
    for (let row = first, source = -1; row != stop; row += step) {
      if (bitAt(validity, row)) source = row;
      else if (source >= 0 && (row - source) * step <= limit) {
        store<u8>(validity + (row >> 3), (<i32>load<u8>(validity + (row >> 3))) | (1 << (row & 7)));
      } else source = -1;
      setItem<i32>(rows, row, source < 0 ? row : source);
    }
  }
}

/**
 * Lists in `latest` the last present row of each of the mixed groups that has one, and returns how many do.
 * @param rows Unless it is 0, takes for each row the latest one of its group before it, or with `takesOwn` up to it.
 */
export function latestRows(
  ids: usize,
  validity: usize,
  count: i32,
  latest: usize,
  groups: i32,
  rows: usize,
  takesOwn: bool,
): i32 {
  memory.fill(latest, 255, groups << 2);
  for (let row = 0; row < count; row++) {
    const id = item<i32>(ids, row);
    const before = item<i32>(latest, id);
    const after = select(before, row, inline.always(isMissing(validity, row)));
    setItem<i32>(latest, id, after);
    if (rows != 0) setItem<i32>(rows, row, select(after, before, takesOwn));
  }
  let found = 0;
  for (let id = 0; id < groups; id++)
    if (item<i32>(latest, id) >= 0) setItem<i32>(latest, found++, item<i32>(latest, id));
  return found;
}

/** Lists up to `most` rows of each run, which end with its last present one. Returns how many there are. */
export function lastRowsOfRuns(rows: usize, validity: usize, starts: usize, runs: i32, most: i32): i32 {
  let count = 0;
  for (let run = 0; run < runs; run++) {
    const start = item<i32>(starts, run);
    let end = item<i32>(starts, run + 1);
    while (end > start && isMissing(validity, end - 1)) end--;
    for (let row = max(start, end - most); row < end; row++) setItem<i32>(rows, count++, row);
  }
  return count;
}

export function invertRows(places: usize, order: usize, count: i32): void {
  for (let place = 0; place < count; place++) setItem<i32>(places, item<i32>(order, place), place);
}
