// For windows that need the rows in another order: backwards, or by group. Only the values, the keys and each row's
// position make that trip, and the results are then put beside the rows that they came from.
import { type Layer, type Read, taskLayer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import { Stream } from "../../graph/stream.ts";
import { type Routing, shuffle } from "../../plan/shuffle.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Batch } from "../../values/column.ts";
import { take } from "../../values/take.ts";
import type { DataType } from "../../values/types.ts";
import { type Bound, field } from "../formula/bound.ts";
import { INT32 } from "../formula/build.ts";
import { deal } from "../ordering/deal.ts";
import { emitRows, withScratch } from "../ordering/emit.ts";
import { shuffleByKeys } from "../ordering/shuffle.ts";
import { mapBatches, type Partition, withWhole } from "../partition.ts";
import { slideAcross, slideWithin } from "./slide.ts";
import type { WindowSpec } from "./specs.ts";

type Types = readonly DataType[];

/** Gives each row's partition and its number there, then the formulas' values. */
export const LOCATE = defineOperation<readonly Bound[], number>("frame.locate-rows", ({ params, arg, inputs }) => {
  let next = 0;
  return mapBatches(inputs[0], params, (batch, evaluator) => {
    const [{ length }, values] = [batch, evaluator.evaluate(batch)];
    const [homes, rows] = [evaluator.allocate("int32", length), evaluator.allocate("int32", length)] as Int32Array[];
    for (let row = 0; row < length; row++) rows[row] = next++;
    const places = [homes.fill(arg), rows].map((numbers) => ({ type: INT32, length, values: numbers }));
    return { length, columns: [...places, ...values] };
  });
});

export const REVERSE = defineOperation<Types>("frame.reverse-rows", ({ params, inputs }) => {
  return new Stream<Batch>((sink) =>
    withWhole(inputs[0], params, (whole) => {
      const rows = new Int32Array(whole.length);
      for (let row = 0; row < rows.length; row++) rows[row] = rows.length - 1 - row;
      emitRows(whole, rows, sink);
    }),
  );
});

export const SEND_HOME = defineOperation<Types, Routing>("frame.send-rows-home", ({ params, arg, inputs }) => {
  const homesOf = ({ length, columns }: Batch, allocate: Allocate): Int32Array => {
    const homes = allocate("int32", length) as Int32Array;
    homes.set(columns[0].values.subarray(0, length) as Int32Array);
    return homes;
  };
  return deal(inputs[0] as Partition, params, arg, homesOf);
});

/** Takes a partition, and its rows' results in any order. */
export const ATTACH = defineOperation<Types>("frame.attach-results", ({ params, inputs: [partition, located] }) => {
  return new Stream<Batch>((sink) =>
    withWhole(located, params, ({ length: count, columns: [, rows, results] }) => {
      const [numbers, places] = [rows.values as Int32Array, new Int32Array(count)];
      for (let place = 0; place < count; place++) places[numbers[place]] = place;
      let next = 0;
      return (partition as Partition).drain(({ length, columns }) =>
        withScratch((allocate) => {
          const own = take(results, places.subarray(next, (next += length)), allocate);
          return length === 0 || sink({ length, columns: [...columns, own] });
        }),
      );
    }),
  );
});

/** @param formulas The values, then the keys. */
export function slideByDetour(input: Layer, spec: WindowSpec, formulas: readonly Bound[], resultType: DataType): Layer {
  const { size } = input;
  const name = spec.name;
  const passed = [INT32, INT32];
  const types = [...passed, ...formulas.map(({ type }) => type)];
  const sliding = { spec, passed, reads: formulas.map(({ type }, at) => field(passed.length + at, type)) };
  const keys = formulas.slice(1).map((_, at) => passed.length + 1 + at);
  const mirrored = (index: number): number => size - 1 - index;

  let rows = taskLayer({ name: "locate", size, inputs: [input], operation: LOCATE, params: formulas, arg: (at) => at });
  if (spec.isBackward) {
    const reads = (index: number): Read[] => [{ input: 0, index: mirrored(index) }];
    rows = taskLayer({ name: "reverse", size, inputs: [rows], reads, operation: REVERSE, params: types });
  }
  const params = [...passed, resultType];
  let results =
    keys.length > 0 ? slideWithin(shuffleByKeys(rows, types, keys, size), sliding) : slideAcross(rows, sliding);
  if (keys.length > 0 && size > 1)
    results = shuffle({ name: "return", input: results, size, operation: SEND_HOME, params });
  const reads = (index: number): Read[] => [
    { input: 0, index },
    { input: 1, index: keys.length > 0 ? index : mirrored(index) },
  ];
  return taskLayer({ name, size, inputs: [input, results], reads, operation: ATTACH, params });
}
