// `bfill` without keys. All that a batch needs of the rows after it is their first value, and how far off that is.
import { andThen, type Eventually } from "../../../base/eventually.ts";
import { BatchBuffer } from "../../../compute/select/batch-buffer.ts";
import { rowRange, take } from "../../../compute/select/take.ts";
import { isValid } from "../../../compute/select/validity.ts";
import { fill, lastRows, repeatable } from "../../../compute/window/source-rows.ts";
import { ownRows } from "../../../compute/window/window-input.ts";
import { type Layer, type Read, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { Stream } from "../../../graph/stream.ts";
import type { Allocate } from "../../../values/allocate.ts";
import type { Batch, Column } from "../../../values/column.ts";
import type { Bound } from "../../expr/bound.ts";
import { mapBatches } from "../partition.ts";
import { summaryTree } from "./summary-tree.ts";

interface Params {
  readonly expression: Bound;
  readonly limit: number;
}

/** What begins some rows: so many missing values, and then a present one, if there is any. */
interface Ahead {
  readonly gap: number;
  readonly value: Column | undefined;
}

const NOTHING: Ahead = { gap: 0, value: undefined };

const joined = (a: Ahead, b: Ahead): Ahead => (a.value ? a : { gap: a.gap + b.gap, value: b.value });

/** Tells `visit` what begins each batch, until it returns false. */
function readAhead(partition: unknown, expression: Bound, visit: (ahead: Ahead) => boolean): Eventually<void> {
  const values = mapBatches(partition, [expression], (batch, evaluator) => ({
    ...batch,
    columns: evaluator.evaluate(batch),
  }));
  return values.drain(({ length, columns: [column] }) => {
    let gap = 0;
    while (gap < length && !isValid(column, gap)) gap++;
    return visit({ gap, value: gap < length ? ownRows(column, Int32Array.of(gap)) : undefined });
  });
}

export const LOOK_AHEAD = defineOperation<Params>("frame.look-ahead", ({ params, inputs }) => {
  let found = NOTHING;
  const read = readAhead(inputs[0], params.expression, (ahead) => !(found = joined(found, ahead)).value);
  return andThen(read, () => found);
});

export const JOIN_AHEAD = defineOperation<undefined>("frame.join-ahead", ({ inputs }) =>
  (inputs as Ahead[]).reduce(joined),
);

/** Takes a partition, which it reads twice, and what begins those after it. */
export const BACKFILL = defineOperation<Params>("frame.backfill", ({ params: { expression, limit }, inputs }) => {
  const [partition, ...later] = inputs;
  return new Stream<Batch>((sink) => {
    const aheads: Ahead[] = [];
    return andThen(
      readAhead(partition, expression, (ahead) => aheads.push(ahead) > 0),
      () => {
        aheads.push((later as Ahead[]).reduce(joined, NOTHING));
        for (let at = aheads.length - 2; at > 0; at--) aheads[at] = joined(aheads[at], aheads[at + 1]);
        let next = 1;
        const filled = mapBatches(partition, [expression], (batch, evaluator) => {
          const column = filledBefore(evaluator.evaluate(batch)[0], aheads[next++], limit, evaluator.allocate);
          return { length: batch.length, columns: [...batch.columns, column] };
        });
        return filled.drain(sink);
      },
    );
  });
});

function filledBefore(column: Column, { gap, value }: Ahead, limit: number, allocate: Allocate): Column {
  const { length } = column;
  const run = { column, starts: Int32Array.of(0, length), allocate };
  const filled = fill(run, limit, "backward");
  if (!value || isValid(column, length - 1)) return filled;
  const [lastPresent = -1] = lastRows(run, undefined, "present");
  const rows = rowRange(0, length, allocate).fill(length, Math.max(lastPresent + 1, length + gap - limit));
  using both = new BatchBuffer([column.type]);
  for (const part of [filled, value]) both.append({ length: part.length, columns: [part] });
  return take(repeatable(both.finish().columns[0], rows), rows, allocate);
}

export function backfill(input: Layer, expression: Bound, limit = Infinity): Layer {
  const { size } = input;
  const mirrored = (index: number): number => size - 1 - index;
  const step = { size, params: { expression, limit } };
  const fromTheEnd = (index: number): Read[] => [{ input: 0, index: mirrored(index) }];
  const aheads = taskLayer({ ...step, name: "fill-carry", inputs: [input], reads: fromTheEnd, operation: LOOK_AHEAD });
  const { levels, before } = summaryTree(aheads, { operation: JOIN_AHEAD, params: undefined }, true);
  const reads = (index: number): Read[] => [{ input: 0, index }, ...before(mirrored(index), 1).reverse()];
  return taskLayer({ ...step, name: "fill", inputs: [input, ...levels], reads, operation: BACKFILL });
}
