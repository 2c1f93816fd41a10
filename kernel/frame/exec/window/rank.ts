// Ranks within groups of any size. Rows are sorted by key and value, so a rank follows from counts alone: those of the
// partition's own ties, and what the partitions on either side hold of its first and last group.
import { andThen, type Eventually, eventually, type Steps, wait } from "../../../base/eventually.ts";
import { GroupTable } from "../../../compute/hash/group-table.ts";
import { Arena } from "../../../compute/runtime/arena.ts";
import { concatBatches } from "../../../compute/select/concat.ts";
import { type Layer, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { hold } from "../../../plan/hold.ts";
import type { Stage } from "../../../plan/stage.ts";
import { type DataType, FLOAT64 } from "../../../values/types.ts";
import { fetchAll } from "../../plan/positions.ts";
import { mapBatches, type Partition } from "../partition.ts";
import { sortLayer } from "../sort/sort-layers.ts";
import { type RankedColumns, TieFinder, type Ties } from "./ties.ts";

export interface Ranking {
  /** What equal values get. */
  readonly method: "average" | "min" | "max" | "first" | "dense";
  readonly ascending: boolean;
  /** Whether ranks are divided by the group's greatest possible one. */
  readonly pct: boolean;
}

type Params = Ranking & RankedColumns;

/** The ranks that other partitions take up of a partition's first group before it, and of its last group after it. */
type Neighbours = readonly [before: number, after: number];

const ALONE: Neighbours = [0, 0];

export const FIND_TIES = defineOperation<Params>("frame.find-ties", ({ params, inputs }) => {
  const finder = new TieFinder(params, params.method === "dense");
  const drained = (inputs[0] as Partition).drain((batch) => {
    if (batch.length > 0) finder.add(batch);
    return true;
  });
  return andThen(drained, () => finder.finish());
});

type Edges = Pick<Ties, "ends" | "totals">;

export const FIND_EDGES = defineOperation<undefined>("frame.find-tie-edges", ({ inputs }): Edges => {
  const { ends, totals } = inputs[0] as Ties;
  return { ends, totals: Float64Array.of(totals[0], totals[totals.length - 1]) };
});

/** Takes a sorted partition and its ties. */
export const RANK = defineOperation<Params, Neighbours>("frame.rank", ({ params, arg: [before, after], inputs }) => {
  const { method, pct } = params;
  const { lengths, groups, totals } = inputs[1] as Ties;
  const totalOf = (group: number): number =>
    totals[group] + (group === 0 ? before : 0) + (group === totals.length - 1 ? after : 0);
  // `below` is the ranks that the group's earlier ties take up, and `done` the rows of this tie that have theirs.
  let state = [0, before, 0];
  return mapBatches(inputs[0], [], ({ length, columns }, evaluator) => {
    const ranks = evaluator.allocate("float64", length) as Float64Array;
    const share = method === "average" ? 0.5 : method === "max" ? 1 : 0;
    let [tie, below, done] = state;
    for (let row = 0; row < length; row++, done++) {
      if (done === lengths[tie]) {
        below = groups[tie + 1] === groups[tie] ? below + (method === "dense" ? 1 : done) : 0;
        done = 0;
        tie++;
      }
      const rank = below + 1 + (method === "first" ? done : share * (lengths[tie] - 1));
      ranks[row] = pct ? rank / totalOf(groups[tie]) : rank;
    }
    state = [tie, below, done];
    const results = { type: FLOAT64, length, validity: columns[params.values].validity, values: ranks };
    return { length, columns: [...columns.slice(0, params.values), results] };
  });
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
