// Adds values to the states of groups. A group's states lie together in a record of `stride` bytes, so one cache miss
// serves every accumulator. `states` is the address of a state in group 0's record. The record at id -1 takes the rows that
// must not count.
import { int32At } from "../../runtime/assembly/layout";

/** In the order of `SCATTERS` in kernels.ts. */
const enum Scatter {
  Count,
  SumInt,
  SumFloat,
  ProductInt,
  ProductFloat,
  MinInt,
  MinUint,
  MinFloat,
  MaxInt,
  MaxUint,
  MaxFloat,
}

export const FEW_GROUPS = 128;

/** Copies 8-byte words that lie `stride` bytes apart to places that lie `outStride` apart. */
export function copyStrided(words: usize, stride: i32, count: i32, out: usize, outStride: i32): void {
  for (let at = 0; at < count; at++) store<i64>(out + at * outStride, load<i64>(words + at * stride));
}

/** Choosing between the bits keeps floats free of a branch too. */
function keepIf(isBetter: bool, state: usize, value: usize): void {
  store<i64>(state, select<i64>(load<i64>(value), load<i64>(state), isBetter));
}

function update(how: Scatter, state: usize, value: usize): void {
  if (how == Scatter.Count) store<i64>(state, load<i64>(state) + 1);
  else if (how == Scatter.SumInt) store<i64>(state, load<i64>(state) + load<i64>(value));
  else if (how == Scatter.ProductInt) store<i64>(state, load<i64>(state) * load<i64>(value));
  else if (how == Scatter.ProductFloat) store<f64>(state, load<f64>(state) * load<f64>(value));
  else if (how == Scatter.MinInt) inline.always(keepIf(load<i64>(value) < load<i64>(state), state, value));
  else if (how == Scatter.MinUint) inline.always(keepIf(load<u64>(value) < load<u64>(state), state, value));
  else if (how == Scatter.MinFloat) inline.always(keepIf(load<f64>(value) < load<f64>(state), state, value));
  else if (how == Scatter.MaxInt) inline.always(keepIf(load<i64>(value) > load<i64>(state), state, value));
  else if (how == Scatter.MaxUint) inline.always(keepIf(load<u64>(value) > load<u64>(state), state, value));
  else inline.always(keepIf(load<f64>(value) > load<f64>(state), state, value));
}

function scatterOne(how: Scatter, ids: usize, count: i32, stride: i32, states: usize, values: usize): void {
  const end = ids + (count << 2);
  for (; ids + 16 <= end; ids += 16, values += 32) {
    inline.always(update(how, states + load<i32>(ids) * stride, values));
    inline.always(update(how, states + load<i32>(ids, 4) * stride, values + 8));
    inline.always(update(how, states + load<i32>(ids, 8) * stride, values + 16));
    inline.always(update(how, states + load<i32>(ids, 12) * stride, values + 24));
  }
  for (; ids < end; ids += 4, values += 8) inline.always(update(how, states + load<i32>(ids) * stride, values));
}

function floatAt(values: usize, row: i32): f64 {
  return load<f64>(values + (row << 3));
}

function addTo(state: usize, value: f64): void {
  store<f64>(state, load<f64>(state) + value);
}

/** An addition waits long for the last one to the same state, so four rows of one group are added up first. */
function sumFloats(ids: usize, count: i32, stride: i32, states: usize, values: usize): void {
  let row = 0;
  for (; row + 4 <= count; row += 4) {
    const four = ids + (row << 2);
    const at = values + (row << 3);
    const first = states + load<i32>(four) * stride;
    if (i32x4.all_true(i32x4.eq(v128.load(four), v128.load32_splat(four)))) {
      addTo(first, floatAt(at, 0) + floatAt(at, 1) + (floatAt(at, 2) + floatAt(at, 3)));
    } else {
      addTo(first, floatAt(at, 0));
      addTo(states + load<i32>(four, 4) * stride, floatAt(at, 1));
      addTo(states + load<i32>(four, 8) * stride, floatAt(at, 2));
      addTo(states + load<i32>(four, 12) * stride, floatAt(at, 3));
    }
  }
  for (; row < count; row++) addTo(states + int32At(ids, row) * stride, floatAt(values, row));
}

/** Each case gets a loop of its own, in which `how` is a constant. There is at least one row. */
export function scatter(how: Scatter, ids: usize, count: i32, stride: i32, states: usize, values: usize): void {
  switch (how) {
    case Scatter.Count:
      return inline.always(scatterOne(Scatter.Count, ids, count, stride, states, values));
    case Scatter.SumInt:
      return inline.always(scatterOne(Scatter.SumInt, ids, count, stride, states, values));
    case Scatter.SumFloat:
      return sumFloats(ids, count, stride, states, values);
    case Scatter.ProductInt:
      return inline.always(scatterOne(Scatter.ProductInt, ids, count, stride, states, values));
    case Scatter.ProductFloat:
      return inline.always(scatterOne(Scatter.ProductFloat, ids, count, stride, states, values));
    case Scatter.MinInt:
      return inline.always(scatterOne(Scatter.MinInt, ids, count, stride, states, values));
    case Scatter.MinUint:
      return inline.always(scatterOne(Scatter.MinUint, ids, count, stride, states, values));
    case Scatter.MinFloat:
      return inline.always(scatterOne(Scatter.MinFloat, ids, count, stride, states, values));
    case Scatter.MaxInt:
      return inline.always(scatterOne(Scatter.MaxInt, ids, count, stride, states, values));
    case Scatter.MaxUint:
      return inline.always(scatterOne(Scatter.MaxUint, ids, count, stride, states, values));
    default:
      return inline.always(scatterOne(Scatter.MaxFloat, ids, count, stride, states, values));
  }
}

/** In order of their rows, four additions in turn go to four tables, so that none waits for the store before it. */
const LANES = memory.data(32 * (FEW_GROUPS + 1), 32) + 32;

function addToLane<T>(lane: usize, id: i32, value: T): void {
  store<T>(LANES + lane + (id << 5), load<T>(LANES + lane + (id << 5)) + value);
}

function subtotalsOf<T>(ids: usize, count: i32, groups: i32, out: usize, values: usize, step: usize): void {
  memory.fill(LANES - 32, 0, 32 * (groups + 1));
  const end = ids + (count << 2);
  for (; ids + 16 <= end; ids += 16, values += 4 * step) {
    inline.always(addToLane<T>(0, load<i32>(ids), load<T>(values)));
    inline.always(addToLane<T>(8, load<i32>(ids, 4), load<T>(values + step)));
    inline.always(addToLane<T>(16, load<i32>(ids, 8), load<T>(values + 2 * step)));
    inline.always(addToLane<T>(24, load<i32>(ids, 12), load<T>(values + 3 * step)));
  }
  for (; ids < end; ids += 4, values += step) addToLane<T>(0, load<i32>(ids), load<T>(values));
  for (let at = LANES; at < LANES + (groups << 5); at += 32, out += 8) {
    store<T>(out, load<T>(at) + load<T>(at, 8) + (load<T>(at, 16) + load<T>(at, 24)));
  }
}

const ONE = memory.data<i64>([1]);

/** Writes the count or sum of each of at most `FEW_GROUPS`. An int64 sum wraps around, and its values lie 8 or 16 bytes apart. */
export function subtotals(
  how: Scatter,
  ids: usize,
  count: i32,
  groups: i32,
  out: usize,
  values: usize,
  step: usize,
): void {
  if (how == Scatter.Count) inline.always(subtotalsOf<i64>(ids, count, groups, out, ONE, 0));
  else if (how == Scatter.SumFloat) inline.always(subtotalsOf<f64>(ids, count, groups, out, values, 8));
  else if (step == 8) inline.always(subtotalsOf<i64>(ids, count, groups, out, values, 8));
  else inline.always(subtotalsOf<i64>(ids, count, groups, out, values, 16));
}
