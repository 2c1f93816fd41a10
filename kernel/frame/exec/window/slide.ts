// A window down the partitions. Each starts from summaries of those before it, so it never waits for a later one.
import { andThen, type Steps, wait, withResource } from "../../../base/eventually.ts";
import { BatchBuffer, batchBytes } from "../../../compute/select/batch-buffer.ts";
import { type HeldLayer, type Layer, type Read, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { Stream } from "../../../graph/stream.ts";
import { mergeInTree } from "../../../graph/tree.ts";
import { heldBytes, hold } from "../../../plan/hold.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Batch } from "../../../values/column.ts";
import type { DataType } from "../../../values/types.ts";
import type { Bound } from "../../expr/bound.ts";
import { fetchAll } from "../../plan/positions.ts";
import { PROJECT } from "../../plan/project.ts";
import { mapBatches, type Partition } from "../partition.ts";
import { Slider } from "./slider.ts";
import type { SlidingSpec } from "./specs.ts";
import { FAN_IN, summaryTree } from "./summary-tree.ts";

export interface Sliding {
  readonly spec: SlidingSpec;
  /** The values, then the keys. */
  readonly reads: readonly Bound[];
  /** The types of the leading columns, which are passed on before the results. */
  readonly passed: readonly DataType[];
  /** A summary of more rows than this is given up, and is null. */
  readonly mostCarried?: number;
}

function sliderAfter(summaries: readonly unknown[], { spec, reads }: Sliding): Slider {
  const slider = new Slider(
    spec,
    reads.map(({ type }) => type),
  );
  for (const summary of summaries as Batch[]) slider.resume(summary);
  slider.advance();
  return slider;
}

function summaryOf(slider: Slider, { mostCarried = Infinity }: Sliding): Batch | null {
  slider.advance();
  return slider.carried <= mostCarried ? slider.summary() : null;
}

export const SUMMARIZE = defineOperation<Sliding>("frame.summarize-window", (call) =>
  withResource(sliderAfter([], call.params), (slider) => {
    const { reads, mostCarried = Infinity } = call.params;
    const drained = (PROJECT.run({ ...call, params: reads }) as Partition).drain(({ columns }) => {
      slider.skip(columns);
      return slider.carried <= mostCarried;
    });
    return andThen(drained, () => summaryOf(slider, call.params));
  }),
);

export const MERGE_SUMMARIES = defineOperation<Sliding>("frame.merge-window-summaries", ({ params, inputs }) => {
  if (inputs.includes(null)) return null;
  using slider = sliderAfter(inputs, params);
  return summaryOf(slider, params);
});

/** Takes a partition, and then the summaries of all that comes before it. */
export const SLIDE = defineOperation<Sliding>("frame.slide", ({ params, inputs: [partition, ...summaries] }) => {
  return new Stream<Batch>((sink) =>
    withResource(sliderAfter(summaries, params), (slider) =>
      withResource(new BatchBuffer(params.passed), (waiting) => {
        let wantsMore = true;
        const emit = ({ length, columns }: Batch): void => {
          slider.advance((results) => (wantsMore = sink({ length, columns: [...columns, results] })));
          waiting.clear();
        };
        const added = mapBatches(partition, params.reads, (batch, evaluator) => {
          slider.add(evaluator.evaluate(batch));
          return { length: batch.length, columns: batch.columns.slice(0, params.passed.length) };
        });
        const drained = added.drain((batch) => {
          const isDue = slider.isDue(waiting.byteLength + batchBytes(batch));
          if (waiting.length > 0 || !isDue) waiting.append(batch);
          if (isDue) emit(waiting.length > 0 ? waiting.finish() : batch);
          return wantsMore;
        });
        return andThen(drained, () => emit(waiting.finish()));
      }),
    ),
  );
});

/** For partitions that no window reaches across. */
export function slideWithin(input: Layer, params: Sliding): Layer {
  return taskLayer({ name: params.spec.name, size: input.size, inputs: [input], operation: SLIDE, params });
}

function summariesOf(input: Layer, params: Sliding): Layer {
  const name = `${params.spec.name}-carry`;
  return taskLayer({ name, size: input.size, inputs: [input], operation: SUMMARIZE, params });
}

export function slideAcross(input: Layer, params: Sliding, summaries = summariesOf(input, params)): Layer {
  const { size } = input;
  if (size <= 1) return slideWithin(input, params);
  const { levels, before } = summaryTree(summaries, { operation: MERGE_SUMMARIES, params });
  const reads = (index: number): Read[] => [{ input: 0, index }, ...before(index, 1)];
  return taskLayer({ name: params.spec.name, size, inputs: [input, ...levels], reads, operation: SLIDE, params });
}

/** No more than this is carried within groups, since it is gone through again with each batch. */
const MOST_CARRIED = 65_536;

/**
 * Slides within groups and moves no row, if there are so few groups that a task's summaries are small beside its
 * partition. Otherwise it gives nothing, and tasks stop reading as soon as they see that.
 */
export function* slideAcrossFewGroups(input: HeldLayer, sliding: Sliding, stage: Stage): Steps<Layer | undefined> {
  const rowsEach = heldBytes(input) / input.size / (8 * sliding.passed.length);
  const mostCarried = Math.min(MOST_CARRIED, rowsEach / (2 * Math.min(input.size, FAN_IN * Math.log10(input.size))));
  const params = { ...sliding, mostCarried };
  const summaries = yield* wait(hold(summariesOf(input, params), stage));
  const merged = mergeInTree(summaries, FAN_IN, summaries.name, { operation: MERGE_SUMMARIES, params });
  const [all] = yield* wait(fetchAll<Batch | null>(merged, stage));
  return all ? slideAcross(input, sliding, summaries) : undefined;
}
