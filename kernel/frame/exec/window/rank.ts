// Ranks within groups of any size. Rows are sorted by key and value, so a rank follows from counts alone: those of the
// partition's own ties, and what the partitions on either side hold of its first and last group.
import { andThen, type Eventually, eventually, type Steps, wait, withResource } from "../../../base/eventually.ts";
import { GroupTable } from "../../../compute/hash/group-table.ts";
import { Arena } from "../../../compute/runtime/arena.ts";
import { concatBatches } from "../../../compute/select/concat.ts";
import { sliceColumn, sliceRows } from "../../../compute/select/slice.ts";
import { markChanges } from "../../../compute/sort/changes.ts";
import { type Neighbours, Ranker, type Ranking, TieCounter, type Ties } from "../../../compute/window/ranks.ts";
import { type Layer, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { Stream } from "../../../graph/stream.ts";
import { hold } from "../../../plan/hold.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Batch } from "../../../values/column.ts";
import type { DataType } from "../../../values/types.ts";
import { joinLabels } from "../../plan/index/labels.ts";
import { fetchAll } from "../../plan/positions.ts";
import { mapBatches, type Partition, pickColumns } from "../partition.ts";
import { sortLayer } from "../sort/sort-layers.ts";

interface Params extends Ranking {
  /** Of the columns that are passed on, then of the values, then of the keys. */
  readonly types: readonly DataType[];
  readonly values: number;
  readonly keys: readonly number[];
}

interface PartitionTies extends Ties {
  /** The keys of the first and the last row, if there are any rows. */
  readonly ends: Batch;
}

const ALONE: Neighbours = [0, 0];

/** Flags the rows at which any of the columns changes. The first is compared with the row before the batch, if any. */
function changesIn({ length, columns }: Batch, picked: readonly number[], before: Batch | undefined): Uint8Array {
  const [flags, atBorder] = [new Uint8Array(length), Uint8Array.of(0, before ? 0 : 1)];
  for (const at of picked) {
    markChanges(columns[at], flags);
    if (before) markChanges(joinLabels([before.columns[at], sliceColumn(columns[at], 0, 1)]), atBorder);
  }
  return flags.fill(atBorder[1], 0, 1);
}

export const FIND_TIES = defineOperation<Params>("frame.find-ties", ({ params, inputs }) =>
  withResource(new TieCounter(params), (counter) => {
    const { keys, values, types } = params;
    let ends: Batch[] = [];
    const drained = (inputs[0] as Partition).drain((batch) => {
      if (batch.length === 0) return true;
      counter.add(batch.columns[values], changesIn(batch, keys, ends[1]), changesIn(batch, [values], ends[1]));
      const copyRow = (row: number): Batch => concatBatches([sliceRows(batch, row, row + 1)]);
      ends = [ends[0] ?? copyRow(0), copyRow(batch.length - 1)];
      return true;
    });
    return andThen(drained, (): PartitionTies => {
      const [endKeys, keyTypes] = [ends.map((end) => pickColumns(end, keys)), keys.map((at) => types[at])];
      return { ...counter.finish(), ends: concatBatches(endKeys, keyTypes) };
    });
  }),
);

type Edges = Pick<PartitionTies, "ends" | "totals">;

export const FIND_EDGES = defineOperation<undefined>("frame.find-tie-edges", ({ inputs }): Edges => {
  const { ends, totals } = inputs[0] as PartitionTies;
  return { ends, totals: Float64Array.of(totals[0], totals[totals.length - 1]) };
});

/** Takes a sorted partition and its ties. */
export const RANK = defineOperation<Params, Neighbours>("frame.rank", ({ params, arg, inputs }) => {
  return new Stream<Batch>((sink) =>
    withResource(new Ranker(params, inputs[1] as Ties, arg), (ranker) => {
      const ranked = mapBatches(inputs[0], [], ({ length, columns }, { allocate }) => ({
        length,
        columns: [...columns.slice(0, params.values), ranker.next(columns[params.values], allocate)],
      }));
      return ranked.drain(sink);
    }),
  );
});

function neighboursOf(edges: readonly Edges[], types: readonly DataType[]): Neighbours[] {
  using arena = new Arena();
  const ends = edges.map((each) => each.ends);
  const ids = new GroupTable(arena, types).idsOf(concatBatches(ends, [...types]));
  const totals = new Float64Array(ids.length);
  let next = 0;
  const befores = edges.map(({ ends: { length }, totals: own }) => {
    if (length === 0) return undefined;
    const [first, last] = [ids[next++], ids[next++]];
    const before = totals[first];
    totals[first] += own[0];
    if (last !== first) totals[last] += own[1];
    return { before, last, upToEnd: totals[last] };
  });
  return befores.map((each) => (each ? [each.before, totals[each.last] - each.upToEnd] : ALONE));
}

/**
 * Gives the passed columns and then the ranks, in any order.
 * @param values The position of the values. The columns before it are passed on, and those after it are the keys.
 */
export function rankRows(
  rows: Layer,
  types: readonly DataType[],
  values: number,
  ranking: Ranking,
  stage: Stage,
): Eventually<Layer> {
  const keys = [...types.keys()].slice(values + 1);
  const step = { name: "rank", params: { ...ranking, types, values, keys } };
  const order = { types, keys: [...keys, values], ascending: [...keys.map(() => true), ranking.ascending] };

  function* build(): Steps<Layer> {
    const { layer } = yield* wait(sortLayer(rows, order, rows.size, stage));
    const { size } = layer;
    const sorted = stage.isDraft ? layer : yield* wait(hold(layer, stage));
    let ties: Layer = taskLayer({ ...step, size, inputs: [sorted], operation: FIND_TIES });
    let neighbours: Neighbours[] = [];
    if (!stage.isDraft) {
      ties = yield* wait(hold(ties, stage));
      const edges = taskLayer({ name: "rank", size, inputs: [ties], operation: FIND_EDGES, params: undefined });
      const keyTypes = keys.map((at) => types[at]);
      neighbours = neighboursOf(yield* wait(fetchAll<Edges>(edges, stage)), keyTypes);
    }
    return taskLayer({ ...step, size, inputs: [sorted, ties], operation: RANK, arg: (at) => neighbours[at] ?? ALONE });
  }
  return eventually(build());
}
