// Predicate transfer (Yang and others, 2023), in one pass. The cheapest relation that seems to have lost many of its keys
// is computed, and its true size shows whether it has. Runtime filters of those keys then go to the relations that are still
// to be read, which may make another one worth computing. A relation that no larger one waits for is left to stream.
import { inspect } from "node:util";
import { type Steps, wait } from "../../../base/eventually.ts";
import { formatCount } from "../../../base/sizes.ts";
import { canFilter, type KeyFilter } from "../../../compute/hash/key-filter.ts";
import { inputsFirst } from "../../../graph/walk.ts";
import { memoryLimit } from "../../../memory/budget.ts";
import { standingFor } from "../../../plan/expr.ts";
import { lower } from "../../../plan/lower.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { DataType } from "../../../values/types.ts";
import { isSmall } from "../../exec/join/broadcast.ts";
import { keyFilters } from "../../exec/join/key-filters.ts";
import { keepsUnmatched } from "../../exec/join/spec.ts";
import { ROW_OVERHEAD } from "../../exec/shuffle/sizes.ts";
import { bindColumn } from "../../expr/bind.ts";
import { call, column, expressionText } from "../../expr/expression.ts";
import { conjunction } from "../../plan/conditions.ts";
import { domainOf, roughly } from "../../plan/estimates.ts";
import { Filter } from "../../plan/filter.ts";
import type { FrameExpr } from "../../plan/frame-expr.ts";
import { Scan } from "../../plan/scan.ts";
import { fieldIndex } from "../../plan/schema.ts";
import type { RuntimeFilter } from "../../plan/selectivity.ts";
import { coalescePartitions } from "../coalesce-partitions.ts";
import { isRowWise } from "../kinds.ts";
import { pushFilters } from "../push-filters.ts";
import type { JoinGraph } from "./join-graph.ts";
import { Lowered, measured } from "./lowered.ts";

/** A filter that would pass a larger share of the rows costs more than it saves. */
const LARGEST_SHARE = 0.6;

/** Every task copies a filter, which takes up to 16 bytes a key. */
const BYTES_OF_LIMIT_A_KEY = 256;

const NO_KEYS: KeyFilter = { count: 1, isExact: false, bits: new Uint8Array(8) };

let lastNumber = 0;

class Relation {
  /** The strictest that has come for each column. */
  readonly filters = new Map<string, RuntimeFilter>();
  computed: FrameExpr | undefined;
  readonly #busiest: number;

  constructor(readonly frame: FrameExpr) {
    const steps = inputsFirst([frame]).filter(
      (step) => step === frame || !(step instanceof Scan) || !step.conditions[0],
    );
    this.#busiest = Math.max(...steps.map(({ estimate }) => estimate?.rows ?? Infinity));
  }

  get rows(): number {
    return this.computed?.estimate?.rows ?? this.#afterFilters(this.frame.estimate?.rows ?? Infinity);
  }

  /** The most rows that one of its steps handles. */
  get load(): number {
    return this.#afterFilters(this.#busiest);
  }

  /** Whether its rows go straight to a join from a source that gives them all anyway. */
  get isPlain(): boolean {
    return inputsFirst([this.frame]).every(
      (step) => isRowWise(step) || step instanceof Lowered || (step instanceof Scan && !step.source.statistics),
    );
  }

  /** How many values of the domain a column may still have, as far as runtime filters tell. */
  valuesOf(name: string, domain: number): number {
    return Math.min(
      domain,
      this.frame.columnEstimate(name).filtered ?? domain,
      this.filters.get(name)?.distinct ?? domain,
    );
  }

  typeOf(name: string): DataType {
    return bindColumn(name, this.frame.schema).type;
  }

  filtered(): FrameExpr {
    const conditions = [...this.filters].map(([name, filter]) => call("mayMatch", [column(name)], filter));
    if (conditions.length === 0) return this.frame;
    return pushFilters([
      standingFor(this.frame, () => new Filter(this.frame, conjunction(conditions))),
    ])[0] as FrameExpr;
  }

  #afterFilters(rows: number): number {
    return [...this.filters.values()].reduce((left, { share }) => left * share, rows);
  }
}

/** The keys of a column of `sender` may filter a column of `receiver`. */
interface Edge {
  readonly sender: Relation;
  readonly from: string;
  readonly receiver: Relation;
  readonly to: string;
  readonly domain: number;
}

/**
 * Gives the relations with their runtime filters, some of them computed.
 * @param planned Plans the joins within a relation.
 * @param stage Without one, nothing is computed, and the filters only stand for those that are expected.
 */
export function* transferPredicates(
  graph: JoinGraph,
  planned: (relation: FrameExpr) => Steps<FrameExpr>,
  stage: Stage | undefined,
): Steps<FrameExpr[]> {
  const relations = graph.relations.map((frame) => new Relation(frame));
  const edges = edgesOf(graph, relations);
  const pays = (edge: Edge): boolean => {
    const { sender, receiver } = edge;
    if (receiver.computed || sender.rows > memoryLimit() / BYTES_OF_LIMIT_A_KEY) return false;
    // The probe of a broadcast table drops rows as quickly as a filter does.
    const onlyProbes = receiver.isPlain && relations.every(({ rows }) => rows <= receiver.rows);
    return !(onlyProbes && isSmall(sender.rows * ROW_OVERHEAD)) && effectOf(edge).share <= LARGEST_SHARE;
  };
  for (;;) {
    const promising = edges.filter(
      (edge) => !edge.sender.computed && edge.receiver.load > edge.sender.rows && pays(edge),
    );
    if (promising.length === 0) break;
    const next = promising.map(({ sender }) => sender).reduce((a, b) => (b.load < a.load ? b : a));
    const [steps] = coalescePartitions([next.filtered()], !graph.top.mode.isOrdered);
    const frame = yield* planned(steps as FrameExpr);
    const held = stage && (yield* measured(frame, (yield* wait(lower([frame], stage)))[0], stage));
    next.computed = held ?? frame;

    const paying = edges.filter((edge) => edge.sender === next && pays(edge));
    const names = [...new Set(paying.map(({ from }) => from))];
    const positions = names.map((name) => fieldIndex(frame.schema, name) as number);
    const filters = held && names.length > 0 ? yield* wait(keyFilters(held.layer, positions, stage)) : undefined;
    for (const edge of paying) send(edge, filters?.[names.indexOf(edge.from)]);
  }
  const results: FrameExpr[] = [];
  for (const relation of relations) results.push(relation.computed ?? (yield* planned(relation.filtered())));
  return results;
}

function edgesOf({ top, keys }: JoinGraph, relations: readonly Relation[]): Edge[] {
  return keys.flatMap((members) => {
    const domain = domainOf(members.map(({ relation, name }) => relations[relation].frame.columnEstimate(name)));
    // A graph of any other join than an inner one has that join's sides as its relations.
    const filterable = members.filter(({ relation }) => !keepsUnmatched(top.spec.how, relation));
    return members
      .flatMap(({ relation, name: from }) =>
        filterable.map(({ relation: other, name: to }): Edge => {
          return { sender: relations[relation], from, receiver: relations[other], to, domain };
        }),
      )
      .filter(
        ({ sender, from, receiver, to }) => sender !== receiver && canFilter(sender.typeOf(from), receiver.typeOf(to)),
      );
  });
}

/** How many keys the edge's filter would have, and the share that it would leave of the receiver's rows as they are now. */
function effectOf({ sender, from, receiver, to, domain }: Edge): Pick<RuntimeFilter, "distinct" | "share"> {
  const distinct = Math.min(sender.rows, sender.valuesOf(from, domain));
  return { distinct, share: distinct / Math.max(1, receiver.valuesOf(to, domain)) };
}

/** It replaces an earlier filter of the column, which the sender's keys have mostly passed too. */
function send(edge: Edge, keys: KeyFilter | undefined): void {
  const { distinct, share } = effectOf(edge);
  const { filters } = edge.receiver;
  // Expressions are shown and told apart by their text, in which a number stands for the bits.
  const label = keys
    ? `#${++lastNumber}`
    : `about ${formatCount(roughly(distinct))} of ${expressionText(column(edge.from))}`;
  const filter = { ...(keys ?? NO_KEYS), distinct, share: share * (filters.get(edge.to)?.share ?? 1) };
  filters.set(edge.to, Object.defineProperty(filter, inspect.custom, { value: () => label }));
}
