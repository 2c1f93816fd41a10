import { Arena } from "../../compute/runtime/arena.ts";
import { pickRows, placeRows } from "../../compute/tiling/block-rows.ts";
import { defineOperation } from "../../graph/operation.ts";
import { Buckets, type Stream } from "../../graph/stream.ts";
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
  readonly rows: Uint32Array;
  readonly places: Uint32Array;
}

interface Answer {
  readonly data: TypedArray;
  readonly places: Uint32Array;
}

/** The chunk and the row of each index, and how many fall to each chunk. */
function locate(indices: Float64Array, { axis, sizes }: Route): Record<"chunks" | "rows" | "counts", Uint32Array> {
  const along = Axis.of(sizes);
  const [chunks, rows] = [new Uint32Array(indices.length), new Uint32Array(indices.length)];
  const counts = new Uint32Array(sizes.length);
  for (let i = 0; i < indices.length; i++) {
    const index = indices[i] < 0 ? indices[i] + along.length : indices[i];
    if (index < 0 || index >= along.length) throw outOfBounds(indices[i], axis, along.length);
    counts[(chunks[i] = along.chunkAt(index))]++;
    rows[i] = index - along.start(chunks[i]);
  }
  return { chunks, rows, counts };
}

function chunksIn(counts: Uint32Array): number[] {
  return [...counts.keys()].filter((chunk) => counts[chunk] > 0);
}

export const CHUNKS_NEEDED = defineOperation<Route>("take-plan", ({ params, inputs }) =>
  chunksIn(locate(inputs[0] as Float64Array, params).counts),
);

/** Gives a bucket with one request for each chunk that is needed. */
export const ROUTE_INDICES = defineOperation<Route>("take-route", ({ params, inputs }) => {
  const { chunks, rows, counts } = locate(inputs[0] as Float64Array, params);
  const needed = chunksIn(counts);
  const requests: Request[] = [];
  for (const chunk of needed)
    requests[chunk] = { rows: new Uint32Array(counts[chunk]), places: new Uint32Array(counts[chunk]) };
  for (let place = chunks.length - 1; place >= 0; place--) {
    const at = --counts[chunks[place]];
    requests[chunks[place]].rows[at] = rows[place];
    requests[chunks[place]].places[at] = place;
  }
  return new Buckets<Request>(needed.length, (put) => needed.forEach((chunk, bucket) => put(bucket, requests[chunk])));
});

/** For a block that has the whole axis. The second input has the indices. */
export const TAKE_WITHIN = defineOperation<Along, Placement>(
  "take-within",
  ({ params: { axis, dtype }, arg, inputs, workspace }) => {
    const { shape } = arg.inputs[0];
    const { rows } = locate(inputs[1] as Float64Array, { axis, sizes: [shape[axis]] });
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
