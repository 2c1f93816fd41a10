import { randomInt } from "node:crypto";
import { checkCount, DaskError } from "../../base/errors.ts";
import { takeRows } from "../../compute/select/take.ts";
import type { Layer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import { mapBatches } from "../exec/partition.ts";
import type { FrameExpr } from "./frame-expr.ts";
import { KeepsColumns } from "./unary.ts";
import { type PlaceArg, placedLayer, placeOf } from "./positions.ts";

export interface SampleOptions {
  /** The share of the rows to keep, from 0 to 1. */
  readonly frac?: number;
  /** The number of rows to keep, or all if there are fewer. */
  readonly n?: number;
  /** The same seed picks the same rows, whatever the partitions. */
  readonly seed?: number;
}

type Draw = SampleOptions & { readonly seed: number };

/** Fewer rounds leave a visible pattern among a handful of rows. They go in pairs. */
const ROUNDS = 6;

/** Every row gets a place in one shuffle of all of them, and the first places are kept. So tasks need not confer. */
export const SAMPLE_ROWS = defineOperation<Draw, PlaceArg>("frame.sample-rows", (call) => {
  const { start, total } = placeOf(call);
  const { frac = 1, n = Math.round(frac * total), seed } = call.params;
  const shuffle = new Shuffle(total, seed);
  let next = start;
  return mapBatches(call.inputs[0], [], (batch, { allocate }) => {
    const rows = allocate("int32", batch.length) as Int32Array;
    const count = shuffle.listBefore(n, next, rows);
    next += batch.length;
    return takeRows(batch, rows.subarray(0, count), allocate);
  });
});

/** A Feistel network over a square of numbers, applied again until its result is below `size`. */
class Shuffle {
  readonly #side: number;
  /** The function of each round, as a table. */
  readonly #rounds: Int32Array;

  constructor(
    private readonly size: number,
    seed: number,
  ) {
    const side = (this.#side = 1 << Math.max(3, Math.ceil(Math.log2(size) / 2)));
    const key = mix(mix(seed) ^ (seed / 2 ** 32));
    this.#rounds = new Int32Array(ROUNDS * side).map(
      (_, at) => mix((at % side) + key + Math.imul(Math.floor(at / side), 0x9e3779b9)) & (side - 1),
    );
  }

  /** Of as many rows from `first` as `rows` has room for, lists those whose places are before `limit`, and counts them. */
  listBefore(limit: number, first: number, rows: Int32Array): number {
    const [side, rounds, size] = [this.#side, this.#rounds, this.size];
    const [firstHigh, firstLow, sideBits] = [Math.floor(first / side) | 0, (first % side) | 0, 31 - Math.clz32(side)];
    let count = 0;
    for (let row = 0; row < rows.length; row++) {
      let high = firstHigh + ((firstLow + row) >> sideBits);
      let low = (firstLow + row) & (side - 1);
      do {
        for (let table = 0; table < rounds.length; table += 2 * side) {
          high ^= rounds[table + low];
          low ^= rounds[table + side + high];
        }
      } while (high * side + low >= size);
      rows[count] = row;
      count += Number(high * side + low < limit);
    }
    return count;
  }
}

/** MurmurHash3's finalizer. */
export function mix(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return word ^ (word >>> 16);
}

export function sample(frame: FrameExpr, options: SampleOptions): FrameExpr {
  const { frac, n, seed = randomInt(2 ** 32) } = options;
  if ((frac === undefined) === (n === undefined)) throw new DaskError("sample takes either frac or n.");
  if (n !== undefined) checkCount("n", n);
  else if (!(frac !== undefined && frac >= 0 && frac <= 1)) {
    throw new DaskError(`frac must be a number from 0 to 1, not ${frac}.`);
  }
  return new Sample(frame, { frac, n, seed: checkCount("seed", seed) });
}

class Sample extends KeepsColumns {
  readonly name = "sample";
  protected override readonly dependsOnOrder = true;

  constructor(
    input: FrameExpr,
    readonly draw: Draw,
  ) {
    super(input, [draw]);
  }

  override get keepsLabels(): boolean {
    return true;
  }

  override describe(): string {
    const { frac, n, seed } = this.draw;
    return `${n === undefined ? `frac ${frac}` : `n ${n}`}, seed ${seed}`;
  }

  lower([input]: readonly Layer[]): Layer {
    return placedLayer({ name: this.name, operation: SAMPLE_ROWS, params: this.draw }, input, this.inputs[0].lengths);
  }
}
