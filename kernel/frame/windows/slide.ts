// A window down the partitions. Each starts from summaries of those before it, so it never waits for a later one.
import { andThen, withResource } from "../../base/eventually.ts";
import { type Layer, type Read, taskLayer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import { Stream } from "../../graph/stream.ts";
import { BatchBuffer } from "../../values/batch-buffer.ts";
import type { Batch } from "../../values/column.ts";
import type { DataType } from "../../values/types.ts";
import type { Bound } from "../formula/bound.ts";
import { PROJECT } from "../nodes/project.ts";
import { mapBatches, type Partition } from "../partition.ts";
import { Slider } from "./slider.ts";
import type { SlidingSpec } from "./specs.ts";
import { summaryTree } from "./summary-tree.ts";

export interface Sliding {
  readonly spec: SlidingSpec;
  /** The values, then the keys. */
  readonly reads: readonly Bound[];
  /** The types of the leading columns, which are passed on before the results. */
  readonly passed: readonly DataType[];
}

function sliderAfter(summaries: readonly unknown[], { spec, reads }: Sliding): Slider {
  const slider = new Slider(
    spec,
    reads.map(({ type }) => type),
  );
  for (const summary of summaries as Batch[]) slider.skip(summary.columns);
  slider.advance();
  return slider;
}

export const SUMMARIZE = defineOperation<Sliding>("frame.summarize-window", (call) =>
  withResource(sliderAfter([], call.params), (slider) => {
    const drained = (PROJECT.run({ ...call, params: call.params.reads }) as Partition).drain(({ columns }) => {
      slider.skip(columns);
      return true;
    });
    return andThen(drained, () => slider.summary());
  }),
);

export const MERGE_SUMMARIES = defineOperation<Sliding>("frame.merge-window-summaries", ({ params, inputs }) => {
  using slider = sliderAfter(inputs, params);
  return slider.summary();
});

/** Takes a partition, and then the summaries of all that comes before it. */
export const SLIDE = defineOperation<Sliding>("frame.slide", ({ params, inputs: [partition, ...summaries] }) => {
  return new Stream<Batch>((sink) =>
    withResource(sliderAfter(summaries, params), (slider) =>
      withResource(BatchBuffer.borrow(params.passed), (waiting) => {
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
          if (waiting.length > 0 || !slider.isDue) waiting.append(batch);
          if (slider.isDue) emit(waiting.length > 0 ? waiting.finish() : batch);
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

export function slideAcross(input: Layer, params: Sliding): Layer {
  const { size } = input;
  if (size <= 1) return slideWithin(input, params);
  const name = `${params.spec.name}-carry`;
  const summaries = taskLayer({ name, size, inputs: [input], operation: SUMMARIZE, params });
  const { levels, before } = summaryTree(summaries, { operation: MERGE_SUMMARIES, params });
  const reads = (index: number): Read[] => [{ input: 0, index }, ...before(index, 1)];
  return taskLayer({ name: params.spec.name, size, inputs: [input, ...levels], reads, operation: SLIDE, params });
}
