// A rolling quantile by two heaps, whose tops are the values on either side of it. The lower one has its values negated, so
// that both have their least key on top. A node is a float64 key and the address of a pointer back to the node. Nodes go by
// their offsets, from `TOP` on, and before the first is the offset of the last.
import { interpolate } from "../../sort/assembly/interpolate";
import { item, setItem } from "./groups";

/** The bytes of a node. */
const TOP: usize = 12;

function keyAt(node: usize): f64 {
  return load<f64>(node);
}

function lastOf(heap: usize): usize {
  return load<usize>(heap);
}

function pointerAt(node: usize): usize {
  return load<usize>(node, 8);
}

function parentOf(at: usize): usize {
  return TOP * (at / (TOP << 1));
}

function put(node: usize, key: f64, pointer: usize): void {
  store<f64>(node, key);
  store<usize>(node, pointer, 8);
  store<usize>(pointer, node);
}

/** Puts a node in place of the one at an offset, and moves it up or down to where it belongs. */
function settle(heap: usize, at: usize, key: f64, pointer: usize): void {
  for (let parent = parentOf(at); at > TOP && key < keyAt(heap + parent); at = parent, parent = parentOf(at))
    inline.always(put(heap + at, keyAt(heap + parent), pointerAt(heap + parent)));
  for (let child = at << 1, last = lastOf(heap); child <= last; at = child, child *= 2) {
    child += TOP * ((<usize>(child < last)) & (<usize>(keyAt(heap + child + TOP) < keyAt(heap + child))));
    if (keyAt(heap + child) >= key) break;
    inline.always(put(heap + at, keyAt(heap + child), pointerAt(heap + child)));
  }
  inline.always(put(heap + at, key, pointer));
}

function push(heap: usize, key: f64, pointer: usize): void {
  store<usize>(heap, lastOf(heap) + TOP);
  settle(heap, lastOf(heap), key, pointer);
}

function remove(heap: usize, at: usize): void {
  const last = lastOf(heap);
  store<usize>(heap, last - TOP);
  if (at < last) settle(heap, at, keyAt(heap + last), pointerAt(heap + last));
}

function moveTop(from: usize, to: usize): void {
  push(to, -keyAt(from + TOP), pointerAt(from + TOP));
  remove(from, TOP);
}

function orderTops(lower: usize, upper: usize): void {
  const key = keyAt(lower + TOP);
  const pointer = pointerAt(lower + TOP);
  if (lastOf(lower) == 0 || lastOf(upper) == 0 || -key <= keyAt(upper + TOP)) return;
  settle(lower, TOP, -keyAt(upper + TOP), pointerAt(upper + TOP));
  settle(upper, TOP, -key, pointer);
}

/**
 * Takes values as the other rolling reductions do, and writes the results from row `first` on: NaN for a window of fewer
 * values than `fewest`.
 * @param lower Memory for its share `q` of `size` nodes, and four more. `upper` has the other share, and four more.
 * @param pointers Memory for `size` addresses.
 */
export function windowQuantiles(
  values: usize,
  results: usize,
  first: i32,
  starts: usize,
  runs: i32,
  size: i32,
  fewest: i32,
  q: f64,
  lower: usize,
  upper: usize,
  pointers: usize,
): void {
  for (let run = 0; run < runs; run++) {
    store<usize>(lower, 0);
    store<usize>(upper, 0);
    const start = item<i32>(starts, run);
    for (let row = start, end = item<i32>(starts, run + 1), slot = 0; row < end; row++) {
      const value = item<f64>(values, row);
      const pointer = pointers + (slot << 2);
      if (++slot == size) slot = 0;
      if (row - start >= size && !isNaN(item<f64>(values, row - size))) {
        const leaving = load<usize>(pointer);
        const isLower = leaving - lower <= lastOf(lower);
        const heap = select(lower, upper, isLower);
        if (isNaN(value)) remove(heap, leaving - heap);
        else settle(heap, leaving - heap, value * <f64>select(-1, 1, isLower), pointer);
      } else if (lastOf(lower) > 0 && value < -keyAt(lower + TOP)) push(lower, -value, pointer);
      else if (!isNaN(value)) push(upper, value, pointer);
      inline.always(orderTops(lower, upper));

      const count = <i32>((lastOf(lower) + lastOf(upper)) / TOP);
      const place = q * <f64>max(count - 1, 0);
      const wanted = TOP * <usize>(<i32>place + <i32>(count > 0));
      if (lastOf(lower) > wanted) moveTop(lower, upper);
      else if (lastOf(lower) < wanted) moveTop(upper, lower);
      const result = count < fewest ? NaN : interpolate(-keyAt(lower + TOP), keyAt(upper + TOP), place - floor(place));
      if (row >= first) setItem<f64>(results, row - first, result);
    }
  }
}
