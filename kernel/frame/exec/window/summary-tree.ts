import { type Layer, type Read, readsAll, type Step, taskLayer } from "../../../graph/layer.ts";

export const FAN_IN = 8;

export interface SummaryTree {
  readonly levels: readonly Layer[];
  /** The few blocks that together stand for all the summaries before one, for a task whose inputs from `first` on are the levels. */
  readonly before: (index: number, first: number) => Read[];
}

/** @param mergesBackward Whether a merge takes its summaries from last to first. */
export function summaryTree<Params>(
  summaries: Layer,
  merge: Step<Params, undefined>,
  mergesBackward = false,
): SummaryTree {
  const levels = [summaries];
  while (levels[0].size > FAN_IN) {
    const [parts] = levels;
    const reads = (index: number): Read[] => {
      const run = readsAll(parts, index * FAN_IN, (index + 1) * FAN_IN);
      return mergesBackward ? run.reverse() : run;
    };
    levels.unshift(
      taskLayer({ ...merge, name: parts.name, size: Math.ceil(parts.size / FAN_IN), inputs: [parts], reads }),
    );
  }
  const before = (index: number, first: number): Read[] =>
    levels.flatMap((level, at) => {
      const end = Math.floor(index / FAN_IN ** (levels.length - 1 - at));
      return readsAll(level, end - (end % FAN_IN), end).map((read) => ({ ...read, input: first + at }));
    });
  return { levels, before };
}
