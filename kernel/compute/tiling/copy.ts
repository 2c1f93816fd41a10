// Copies values between two strided layouts.
import { copyRange } from "../../base/bytes.ts";
import { type Shape, sizeOf } from "../../values/shape.ts";
import { Arena } from "../runtime/arena.ts";
import type { TilingKernels } from "./kernels.ts";

/** Values in memory that is aligned for them. `first` and `strides` count values. */
export interface Spread {
  readonly bytes: Buffer;
  readonly first: number;
  readonly strides: readonly number[];
}

/** Outside this thread's memory, runs of fewer bytes cost less by a loop than by a native call each. */
const SHORTEST_RUN = 128;

/** Copies from and to these positions. */
type Copier = (to: number, from: number) => void;

export function copyValues(target: Spread, source: Spread, shape: Shape, itemBytes: number): void {
  if (sizeOf(shape) === 0) return;
  const axes = [...shape.keys()].filter((axis) => shape[axis] > 1);
  let run = 1;
  const extendsRun = (axis: number): boolean => target.strides[axis] === run && source.strides[axis] === run;
  while (axes.length > 0 && extendsRun(axes[axes.length - 1])) run *= shape[axes.pop() as number];

  const copyInner = runCopier(target, source, axes.pop(), shape, run, itemBytes);
  const walk = (depth: number, to: number, from: number): void => {
    if (depth === axes.length) return copyInner(to, from);
    const axis = axes[depth];
    for (let i = 0; i < shape[axis]; i++)
      walk(depth + 1, to + i * target.strides[axis], from + i * source.strides[axis]);
  };
  walk(0, target.first, source.first);
}

/** Copies all the runs along one axis, or the one run if there is no axis. */
function runCopier(
  target: Spread,
  source: Spread,
  axis: number | undefined,
  shape: Shape,
  run: number,
  itemBytes: number,
): Copier {
  const [count, toStep, fromStep] =
    axis === undefined ? [1, 0, 0] : [shape[axis], target.strides[axis], source.strides[axis]];
  const bytes = run * itemBytes;
  const arena = new Arena<TilingKernels>();
  const [out, input] = [arena.addressOf(target.bytes), arena.addressOf(source.bytes)];
  if (out !== undefined && input !== undefined) {
    return (to, from) =>
      arena.exports.copyRuns(
        out + to * itemBytes,
        toStep * itemBytes,
        input + from * itemBytes,
        fromStep * itemBytes,
        count,
        bytes,
      );
  }
  if (bytes < SHORTEST_RUN) return wordCopier([target, source], [toStep, fromStep], count, run, itemBytes);
  return (to, from) => {
    for (let i = 0; i < count; i++, to += toStep, from += fromStep)
      copyRange(target.bytes, to * itemBytes, source.bytes, from * itemBytes, bytes);
  };
}

/** Values move as integers, so that no bit of a NaN changes. */
function wordCopier(
  sides: readonly Spread[],
  steps: readonly number[],
  count: number,
  run: number,
  itemBytes: number,
): Copier {
  const Words = itemBytes === 1 ? Uint8Array : itemBytes === 2 ? Uint16Array : Int32Array;
  const width = Words.BYTES_PER_ELEMENT;
  const [output, input] = sides.map(
    ({ bytes }) => new Words(bytes.buffer as ArrayBuffer, bytes.byteOffset, Math.floor(bytes.length / width)),
  );
  const words = itemBytes / width;
  const [length, toStep, fromStep] = [run, ...steps].map((values) => values * words);
  return (to, from) => {
    for (let i = 0, write = to * words, read = from * words; i < count; i++, write += toStep, read += fromStep) {
      for (let word = 0; word < length; word++) output[write + word] = input[read + word];
    }
  };
}
