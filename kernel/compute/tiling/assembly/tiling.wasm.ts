// Copies runs of bytes within the memory. No byte outside a run is written.
import { searchBins } from "../../reduce/assembly/counts";
import { at, put } from "../../runtime/assembly/layout";

/** Longer runs are quicker by `memory.copy`, which is a call into the engine. */
const SHORT_RUN: usize = 256;

/** A short run is two moves that may overlap, or whole vectors and one more that ends with it. */
function copyRun(to: usize, from: usize, bytes: usize): void {
  if (bytes > SHORT_RUN) memory.copy(to, from, bytes);
  else if (bytes >= 16) {
    for (let at: usize = 0; at + 16 < bytes; at += 16) v128.store(to + at, v128.load(from + at));
    v128.store(to + bytes - 16, v128.load(from + bytes - 16));
  } else if (bytes >= 8) inline.always(copyEnds<u64>(to, from, bytes));
  else if (bytes >= 4) inline.always(copyEnds<u32>(to, from, bytes));
  else if (bytes >= 2) inline.always(copyEnds<u16>(to, from, bytes));
  else store<u8>(to, load<u8>(from));
}

function copyEnds<T>(to: usize, from: usize, bytes: usize): void {
  store<T>(to, load<T>(from));
  store<T>(to + bytes - sizeof<T>(), load<T>(from + bytes - sizeof<T>()));
}

/** The steps are in bytes, and may be negative. */
export function copyRuns(to: usize, toStep: i32, from: usize, fromStep: i32, count: usize, bytes: usize): void {
  if (bytes == 8) for (; count > 0; count--, to += toStep, from += fromStep) store<u64>(to, load<u64>(from));
  else for (; count > 0; count--, to += toStep, from += fromStep) inline.always(copyRun(to, from, bytes));
}

/** In each of some slabs of a block, copies the rows with these uint32 numbers to the next rows of a list, or back. */
export function moveRows(
  isPicked: bool,
  block: usize,
  slabs: usize,
  slabBytes: usize,
  rows: usize,
  count: usize,
  bytes: usize,
  list: usize,
): void {
  for (; slabs > 0; slabs--, block += slabBytes) {
    for (let at = rows, end = rows + 4 * count; at < end; at += 4, list += bytes) {
      const row = block + load<usize>(at) * bytes;
      inline.always(copyRun(select(list, row, isPicked), select(row, list, isPicked), bytes));
    }
  }
}

/**
 * Finds the chunk of each float64 index, and its row there. `starts` has where each chunk starts, and then the length.
 * It stops at the first index that is out of bounds, and returns how many it has located.
 */
export function locateIndices(
  indices: usize,
  count: usize,
  starts: usize,
  chunkCount: usize,
  chunks: usize,
  rows: usize,
): usize {
  const length = at<f64>(starts, chunkCount);
  for (let i: usize = 0; i < count; i++) {
    let index = at<f64>(indices, i);
    if (index < 0) index += length;
    if (index < 0 || index >= length) return i;
    const chunk = inline.always(searchBins(starts, chunkCount, index));
    put<u32>(chunks, i, chunk as u32);
    put<u32>(rows, i, (index - at<f64>(starts, chunk)) as i64 as u32);
  }
  return count;
}
