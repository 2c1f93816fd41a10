import { Arena, withScratch } from "../../compute/runtime/arena.ts";
import { rowsByNumber } from "../../compute/select/rows.ts";
import { locateIndices, pickRows, placeRows } from "../../compute/tiling/block-rows.ts";
import { defineOperation } from "../../graph/operation.ts";
import { Buckets, type Stream } from "../../graph/stream.ts";
import { type Allocate, allocateIn } from "../../values/allocate.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import type { Shape } from "../../values/shape.ts";
import { Axis } from "../plan/axis.ts";
import { allocateBlock } from "../plan/block.ts";
import type { Placement } from "../tiling/expression.ts";
import { outOfBounds } from "./slice.ts";

interface Route {
  readonly axis: number;
  /** Of the chunks that have the values. */
  readonly sizes: readonly number[];
}

interface Along {
  readonly axis: number;
  readonly dtype: NumericType;
}

/** Asks an old chunk for some of its `rows`, for these `places` in a new one. */
interface Request {
  readonly rows: Int32Array;
  readonly places: Int32Array;
}

interface Answer {
  readonly data: TypedArray;
  readonly places: Int32Array;
}

function locate(indices: unknown, { axis, sizes }: Route, allocate: Allocate): Record<"chunks" | "rows", Int32Array> {
  const located = locateIndices(indices as Float64Array, sizes, allocate);
  if (located.outOfBounds !== undefined) throw outOfBounds(located.outOfBounds, axis, Axis.of(sizes).length);
  return located;
}

/** The chunks that some index falls to, each with its request. */
function requestsOf(indices: unknown, route: Route, allocate: Allocate): [chunk: number, Request][] {
  const located = locate(indices, route, allocate);
  const { rows: places, starts } = rowsByNumber(located.chunks, route.sizes.length, allocate);
  const rows = allocate("int32", places.length) as Int32Array;
  pickRows(located.rows, [rows.length], 0, (pick) => pick(places, rows));
  return route.sizes.flatMap((_, chunk): [number, Request][] => {
    const [start, end] = [starts[chunk], starts[chunk + 1]];
    return start < end ? [[chunk, { rows: rows.subarray(start, end), places: places.subarray(start, end) }]] : [];
  });
}

export const CHUNKS_NEEDED = defineOperation<Route>("take-plan", ({ params, inputs }) =>
  withScratch((allocate) => requestsOf(inputs[0], params, allocate).map(([chunk]) => chunk)),
);

/** Gives a bucket with one request for each chunk that is needed. */
export const ROUTE_INDICES = defineOperation<Route>("take-route", ({ params, inputs, workspace }) => {
  const requests = requestsOf(inputs[0], params, allocateIn(workspace));
  return new Buckets<Request>(requests.length, (put) => requests.forEach(([, request], at) => put(at, request)));
});

/** For a block that has the whole axis. The second input has the indices. */
export const TAKE_WITHIN = defineOperation<Along, Placement>(
  "take-within",
  ({ params: { axis, dtype }, arg, inputs, workspace }) => {
    const { shape } = arg.inputs[0];
    using scratch = new Arena();
    const { rows } = locate(inputs[1], { axis, sizes: [shape[axis]] }, scratch.allocate);
    const block = allocateBlock(dtype, arg.box.shape, workspace);
    pickRows(inputs[0] as TypedArray, shape, axis, (pick) => pick(rows, block));
    return block;
  },
);

export const PICK_ROWS = defineOperation<Along, Shape>("take-pick", ({ params: { axis, dtype }, arg, inputs }) => {
  const [block, ...asked] = inputs as [TypedArray, ...Stream<Request>[]];
  return new Buckets<Answer>(asked.length, (put) => {
    using scratch = new Arena();
    pickRows(block, arg, axis, (pick) => {
      for (const [bucket, requests] of asked.entries()) {
        void requests.drain(({ rows, places }) => {
          scratch.clear();
          const data = allocateBlock(dtype, arg.with(axis, rows.length), scratch.workspace);
          pick(rows, data);
          put(bucket, { data, places });
          return true;
        });
      }
    });
  });
});

export const PLACE_ROWS = defineOperation<Along, Shape>("take-place", ({ params, arg, inputs, workspace }) => {
  const block = allocateBlock(params.dtype, arg, workspace);
  placeRows(block, arg, params.axis, (place) => {
    for (const answers of inputs as Stream<Answer>[]) {
      void answers.drain(({ data, places }) => {
        place(places, data);
        return true;
      });
    }
  });
  return block;
});
