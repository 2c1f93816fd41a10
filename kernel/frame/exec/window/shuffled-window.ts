// Windows within many groups need the rows in another order. Only the values, the keys and each row's position make that
// trip, and the results are then put beside the rows that they came from.
import { andThen, type Eventually, withResource } from "../../../base/eventually.ts";
import { withScratch } from "../../../compute/runtime/arena.ts";
import { BatchBuffer } from "../../../compute/select/batch-buffer.ts";
import { fillSequence } from "../../../compute/select/rows.ts";
import { take } from "../../../compute/select/take.ts";
import { inverse } from "../../../compute/window/source-rows.ts";
import { type Layer, type Read, readsAll, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { type StoredStream, Stream } from "../../../graph/stream.ts";
import { type Routing, shuffle } from "../../../plan/shuffle.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Batch, Column } from "../../../values/column.ts";
import { allocate as allocateFresh } from "../../../values/numeric-types.ts";
import { type DataType, INT32 } from "../../../values/types.ts";
import { type Bound, field } from "../../expr/bound.ts";
import { emitRows } from "../emit.ts";
import { mapBatches, type Partition, withWhole } from "../partition.ts";
import { scatter } from "../shuffle/scatter.ts";
import { shuffleByKeys } from "../shuffle/shuffle.ts";
import { cutIntoPieces } from "./pieces.ts";
import { rankRows } from "./rank.ts";
import { slideWithin } from "./slide.ts";
import type { WindowSpec } from "./specs.ts";

type Types = readonly DataType[];

/** Puts each row's piece and its number there before its columns. */
export const LOCATE = defineOperation<undefined, number>("frame.locate-rows", ({ arg, inputs }) => {
  let next = 0;
  return mapBatches(inputs[0], [], ({ length, columns }, { allocate }) => {
    const [homes, rows] = [allocate("int32", length), allocate("int32", length)] as Int32Array[];
    fillSequence(rows, next, 1);
    next += length;
    const places = [homes.fill(arg), rows].map((numbers) => ({ type: INT32, length, values: numbers }));
    return { length, columns: [...places, ...columns] };
  });
});

export const REVERSE = defineOperation<Types>("frame.reverse-rows", ({ params, inputs }) => {
  return new Stream<Batch>((sink) =>
    withWhole(inputs[0], params, (whole) => {
      emitRows(whole, fillSequence(new Int32Array(whole.length), whole.length - 1, -1), sink);
    }),
  );
});

export const SEND_HOME = defineOperation<Types, Routing>("frame.send-rows-home", ({ params, arg, inputs }) => {
  const homesOf = ({ length, columns }: Batch, allocate: Allocate): Int32Array => {
    const homes = allocate("int32", length) as Int32Array;
    homes.set(columns[0].values.subarray(0, length) as Int32Array);
    return homes;
  };
  return scatter(inputs[0] as Partition, params, arg, homesOf);
});

/** Takes a partition, and for each of its pieces the rows' results in any order. */
export const ATTACH = defineOperation<Types>("frame.attach-results", ({ params, inputs: [partition, ...pieces] }) => {
  return new Stream<Batch>((sink) =>
    withResource(new BatchBuffer(params), (buffer) => {
      let results: Column;
      let places: Int32Array = new Int32Array(0);
      let piece = 0;
      const loadPiece = (): void => {
        buffer.clear();
        void (pieces[piece++] as StoredStream<Batch>).drain((batch) => {
          buffer.append(batch);
          return true;
        });
        const { length, columns } = buffer.finish();
        [results, places] = [columns[2], inverse(columns[1].values.subarray(0, length) as Int32Array, allocateFresh)];
      };
      return (partition as Partition).drain(({ length, columns }) => {
        if (length === 0) return true;
        while (places.length === 0) loadPiece();
        const own = places.subarray(0, length);
        places = places.subarray(length);
        return withScratch((allocate) => sink({ length, columns: [...columns, take(results, own, allocate)] }));
      });
    }),
  );
});

export interface ShuffledWindow {
  readonly spec: WindowSpec;
  /** The values, then the keys. */
  readonly reads: readonly Bound[];
  /** Of the input's columns. */
  readonly types: Types;
  readonly resultType: DataType;
}

const PLACE = [INT32, INT32];

export function shuffledWindow(input: Layer, window: ShuffledWindow, stage: Stage): Eventually<Layer> {
  const { spec, reads, types, resultType } = window;
  const params = [...PLACE, resultType];
  return andThen(cutIntoPieces(input, types, reads, stage), ({ partitions, values, starts }) =>
    andThen(resultsOf(values, window, stage), (found) => {
      const { size } = values;
      const results = size > 1 ? shuffle({ name: "return", input: found, size, operation: SEND_HOME, params }) : found;
      const ownBlocks = (index: number): Read[] => [
        { input: 0, index },
        ...readsAll(results, starts[index], starts[index + 1]).map((read) => ({ ...read, input: 1 })),
      ];
      const step = { name: spec.name, size: input.size, operation: ATTACH, params };
      return taskLayer({ ...step, inputs: [partitions, results], reads: ownBlocks });
    }),
  );
}

/** Each row's place and result. */
function resultsOf(values: Layer, { spec, reads }: ShuffledWindow, stage: Stage): Eventually<Layer> {
  const { size } = values;
  const types = [...PLACE, ...reads.map(({ type }) => type)];
  const locating = { name: "locate", size, operation: LOCATE, params: undefined, arg: (at: number) => at };
  let rows = taskLayer({ ...locating, inputs: [values] });
  if (spec.name === "rank") return rankRows(rows, types, PLACE.length, spec, stage);
  if (spec.isBackward) {
    const mirrored = (index: number): Read[] => [{ input: 0, index: size - 1 - index }];
    rows = taskLayer({ name: "reverse", size, inputs: [rows], reads: mirrored, operation: REVERSE, params: types });
  }
  const sliding = { spec, passed: PLACE, reads: reads.map(({ type }, at) => field(PLACE.length + at, type)) };
  const keys = [...types.keys()].slice(PLACE.length + 1);
  return slideWithin(shuffleByKeys(rows, types, keys, size), sliding);
}
