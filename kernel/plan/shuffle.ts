// The one shuffle, for bags, frames and arrays: every input block may have items for every output block.
//
// A stage scatters each block's items into a bounded number of buckets, by one digit of their partition, highest first.
// So the pieces stay large however many outputs there are. Buckets are ordinary results, and spill like any other.
import { type Layer, type Read, type Step, taskLayer } from "../graph/layer.ts";
import { CONCATENATE } from "../graph/task-runs.ts";
import { coalesced } from "./hold.ts";

/** In one stage, an item for output block `d` goes to bucket `floor(d / divisor) % buckets`. */
export interface Routing {
  readonly divisor: number;
  readonly buckets: number;
  /** Whether the items are the input's own, and have not been through an earlier stage. */
  readonly isFirst: boolean;
}

export interface ShuffleSpec<Params> extends Omit<Step<Params, Routing>, "arg"> {
  readonly name: string;
  /** Each block is a stream. The operation takes one such stream and a `Routing`, and returns `Buckets` of like parts. */
  readonly input: Layer;
  /** The number of output blocks. */
  readonly size: number;
}

const MOST_BUCKETS = 128;

/** Each block of the result is a stream of the items that are destined for it, in the order that the input had them. */
export function shuffle<Params>(
  { name, input, size, ...split }: ShuffleSpec<Params>,
  mostBuckets = MOST_BUCKETS,
): Layer {
  let stages = 1;
  while (mostBuckets ** stages < size) stages++;
  let buckets = Math.floor(size ** (1 / stages));
  while (buckets ** stages < size) buckets++;

  // Between stages, block `range * runs + run` has the items of one run of inputs for one range of outputs.
  let layer = coalesced(input);
  let runs = layer.size;
  for (let stage = 1; stage <= stages; stage++) {
    const routing = { divisor: buckets ** (stages - stage), buckets, isFirst: stage === 1 };
    const scattered = taskLayer({
      ...split,
      name: `${name}-split`,
      size: layer.size,
      inputs: [layer],
      arg: () => routing,
    });
    const runsBefore = runs;
    const joined = stage === stages ? runsBefore : buckets;
    const runsAfter = (runs = stage === stages ? 1 : Math.ceil(runsBefore / joined));
    const reads = (index: number): Read[] => {
      const [range, first] = [Math.floor(index / runsAfter), (index % runsAfter) * joined];
      const start = Math.floor(range / buckets) * runsBefore + first;
      const length = Math.min(joined, runsBefore - first);
      return Array.from({ length }, (_, at) => ({ input: 0, index: start + at, bucket: range % buckets }));
    };
    const ranges = Math.ceil(size / routing.divisor);
    layer = taskLayer({
      name,
      size: ranges * runsAfter,
      inputs: [scattered],
      reads,
      operation: CONCATENATE,
      params: undefined,
    });
  }
  return layer;
}
