// Ranks within groups of any size. Rows are sorted by key and value, so a rank follows from counts alone: those of the
// partition's own ties, and what the partitions on either side hold of its first and last group.
import { andThen, type Eventually, eventually, type Steps, wait, withResource } from "../../base/eventually.ts";
import { type Layer, taskLayer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import type { Stage } from "../../plan/stage.ts";
import { borrowColumnMachine } from "../../simd/columns.ts";
import type { Batch } from "../../values/column.ts";
import { BatchBuilder, concatBatches } from "../../values/concat.ts";
import { takeRows } from "../../values/take.ts";
import type { DataType } from "../../values/types.ts";
import { isValid } from "../../values/validity.ts";
import { FLOAT64 } from "../formula/build.ts";
import { GroupCoder } from "../grouping/group-coder.ts";
import { hold } from "../ordering/sizes.ts";
import { sortLayer } from "../ordering/sort-layers.ts";
import { mapBatches, type Partition, pickColumns } from "../partition.ts";
import { fetchAll } from "../positions.ts";

export const RANK_METHODS = ["average", "min", "max", "first", "dense"] as const;

export interface Ranking {
  /** What equal values get. */
  readonly method: (typeof RANK_METHODS)[number];
  readonly ascending: boolean;
  /** Whether ranks are divided by the group's greatest possible one. */
  readonly pct: boolean;
}

interface Params extends Ranking {
  /** Of the columns that are passed on, then of the values, then of the keys. */
  readonly types: readonly DataType[];
  readonly values: number;
  readonly keys: readonly number[];
}

/** A sorted partition's runs of equal keys and values. */
interface Ties {
  readonly lengths: Float64Array;
  readonly groups: Int32Array;
  /** How many ranks each group takes up. */
  readonly totals: Float64Array;
  /** The keys of the first and the last row, if there are any rows. */
  readonly ends: Batch;
}

/** The ranks that other partitions take up of a partition's first group before it, and of its last group after it. */
type Neighbours = readonly [before: number, after: number];

const ALONE: Neighbours = [0, 0];

export const FIND_TIES = defineOperation<Params>("frame.find-ties", ({ params, inputs }) =>
  withResource(borrowColumnMachine(), (machine) => {
    const keyTypes = params.keys.map((at) => params.types[at]);
    const [keyCoder, valueCoder] = [keyTypes, [params.types[params.values]]].map((own) => new GroupCoder(machine, own));
    const [lengths, groups, totals]: number[][] = [[], [], []];
    const ends = new BatchBuilder(keyTypes);
    const isDense = params.method === "dense";
    let [tie, lastValue] = [-1, -1];
    const drained = (inputs[0] as Partition).drain((batch) => {
      const [keys, values] = [pickColumns(batch, params.keys), pickColumns(batch, [params.values])];
      const [keyIds, valueIds] = [keyCoder.idsOf(keys), valueCoder.idsOf(values)];
      for (let row = 0; row < batch.length; row++) {
        const group = keyIds[row];
        if (group === totals.length) {
          totals.push(0);
          lastValue = -1;
        }
        if (valueIds[row] !== lastValue) {
          lastValue = valueIds[row];
          lengths[++tie] = 0;
          groups[tie] = group;
        }
        if (isValid(values.columns[0], row) && (!isDense || lengths[tie] === 0)) totals[group]++;
        lengths[tie]++;
      }
      if (batch.length > 0) ends.append(keys, Int32Array.of(0, batch.length - 1));
      return true;
    });
    return andThen(drained, (): Ties => ({
      lengths: new Float64Array(lengths),
      groups: new Int32Array(groups),
      totals: new Float64Array(totals),
      ends: takeRows(ends.finish(), tie < 0 ? new Int32Array(0) : Int32Array.of(0, ends.length - 1)),
    }));
  }),
);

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
  let [tie, below, done] = [0, before, 0];
  return mapBatches(inputs[0], [], ({ length, columns }, evaluator) => {
    const ranks = evaluator.allocate("float64", length) as Float64Array;
    const share = method === "average" ? 0.5 : method === "max" ? 1 : 0;
    for (let row = 0; row < length; row++, done++) {
      if (done === lengths[tie]) {
        below = groups[tie + 1] === groups[tie] ? below + (method === "dense" ? 1 : done) : 0;
        done = 0;
        tie++;
      }
      const rank = below + 1 + (method === "first" ? done : share * (lengths[tie] - 1));
      ranks[row] = pct ? rank / totalOf(groups[tie]) : rank;
    }
    const results = { type: FLOAT64, length, validity: columns[params.values].validity, values: ranks };
    return { length, columns: [...columns.slice(0, params.values), results] };
  });
});

function neighboursOf(edges: readonly Edges[], types: readonly DataType[]): Neighbours[] {
  using machine = borrowColumnMachine();
  const ends = edges.map((each) => each.ends);
  const ids = new GroupCoder(machine, types).idsOf(concatBatches(ends, [...types]));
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
