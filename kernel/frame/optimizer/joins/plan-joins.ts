// Joins are planned while they run, since the order that is best depends on what their filters leave. This rule only marks
// out the trees of steps that are planned together.
import { type Eventually, eventually, type Steps, wait } from "../../../base/eventually.ts";
import { atOnce } from "../../../executors/immediate.ts";
import type { Layer } from "../../../graph/layer.ts";
import { countReaders, inputsFirst } from "../../../graph/walk.ts";
import { type Expr, standingFor } from "../../../plan/expr.ts";
import { lower } from "../../../plan/lower.ts";
import { rebuilt } from "../../../plan/optimize.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Schema } from "../../../values/types.ts";
import { Join, withSize } from "../../exec/join/join.ts";
import { Aggregate } from "../../plan/aggregate.ts";
import { Broadcast } from "../../plan/broadcast.ts";
import { Concat } from "../../plan/concat.ts";
import type { ColumnEstimate } from "../../plan/estimates.ts";
import { FrameExpr } from "../../plan/frame-expr.ts";
import { Scan } from "../../plan/scan.ts";
import type { Estimate } from "../../plan/source.ts";
import { isRowWise, isUnaligned } from "../kinds.ts";
import { joinGraphOf } from "./join-graph.ts";
import { Lowered, measured } from "./lowered.ts";
import { orderJoins } from "./order-joins.ts";
import { transferPredicates } from "./transfer-predicates.ts";

/** The most steps of a tree, and the most joins among them. They bound the recursion, and the time to order the joins. */
const MOST = { steps: 128, joins: 20 };

interface Tree {
  steps: number;
  joins: number;
  /** What its steps read from outside it. */
  readonly inputs: Set<FrameExpr>;
}

export function planJoins(roots: readonly Expr[]): readonly Expr[] {
  const nodes = inputsFirst(roots);
  if (!nodes.some(isUnaligned)) return roots;
  const readers = countReaders(roots);
  const [trees, tops] = [new Map<Expr, Tree>(), new Set<Expr>()];
  for (const node of nodes.toReversed()) {
    if (!trees.has(node) && isUnaligned(node)) {
      trees.set(node, { steps: 1, joins: 1, inputs: new Set() });
      tops.add(node);
    }
    const tree = trees.get(node);
    if (!tree) continue;
    for (const input of (node as FrameExpr).inputs) {
      const joins = tree.joins + Number(input instanceof Join);
      if (readers.get(input) === 1 && mayBeInTree(input) && tree.steps < MOST.steps && joins <= MOST.joins)
        trees.set(input, Object.assign(tree, { steps: tree.steps + 1, joins }));
      else tree.inputs.add(input);
    }
  }
  const planned = new Map<Expr, Expr>();
  const plannedOf = (node: Expr): Expr => planned.get(node) as Expr;
  for (const node of nodes) {
    const outside = tops.has(node) ? [...(trees.get(node) as Tree).inputs] : undefined;
    const adaptive = (from: FrameExpr[]): Expr => new AdaptiveJoin(from.map(plannedOf), node as Join, from);
    if (outside)
      planned.set(
        node,
        standingFor(node, () => adaptive(outside)),
      );
    else if (!trees.has(node)) planned.set(node, rebuilt(node, node.inputs.map(plannedOf)));
  }
  return roots.map(plannedOf);
}

/** These pass runtime filters on, and work on any partitions. */
function mayBeInTree(node: Expr): boolean {
  return (
    isRowWise(node) || isUnaligned(node) || [Scan, Aggregate, Concat, Broadcast].some((kind) => node instanceof kind)
  );
}

/** A join and the steps below it that nothing else reads. Its inputs are only what those read from outside. */
class AdaptiveJoin extends FrameExpr {
  readonly name = "merge";
  readonly schema: Schema;

  /** @param replaced For each input, the node below `top` that it stands for. */
  constructor(
    inputs: readonly Expr[],
    private readonly top: Join,
    private readonly replaced: readonly FrameExpr[],
  ) {
    super(inputs);
    this.schema = top.schema;
  }

  override get npartitions(): number {
    return this.top.npartitions;
  }

  protected override estimateSize(): Estimate | undefined {
    return this.top.estimate;
  }

  protected override estimateColumn(name: string, depth: number): ColumnEstimate {
    return this.top.columnEstimate(name, depth);
  }

  override expected(): Expr {
    return atOnce(eventually(this.#planned(this.inputs.map((input) => new Lowered(input)))));
  }

  withInputs(inputs: readonly Expr[]): AdaptiveJoin {
    return new AdaptiveJoin(inputs, this.top, this.replaced);
  }

  lower(layers: readonly Layer[], stage: Stage): Eventually<Layer> {
    return eventually(this.#lower(layers, stage));
  }

  *#lower(layers: readonly Layer[], stage: Stage): Steps<Layer> {
    const inputs: FrameExpr[] = [];
    for (const [at, layer] of layers.entries()) {
      const isKnown = layer.kind === "held" && !stage.isDraft;
      inputs.push(isKnown ? yield* measured(this.inputs[at], layer, stage) : new Lowered(this.inputs[at], layer));
    }
    const [layer] = yield* wait(lower([yield* this.#planned(inputs, stage.isDraft ? undefined : stage)], stage));
    return this.top.mode.isLoose ? layer : withSize(layer, this.npartitions);
  }

  /** @param stage Without one, nothing is computed and estimates stand in. */
  #planned(inputs: readonly FrameExpr[], stage?: Stage): Steps<FrameExpr> {
    const onInputs = (node: FrameExpr): FrameExpr =>
      inputs[this.replaced.indexOf(node)] ?? (rebuilt(node, node.inputs.map(onInputs)) as FrameExpr);
    return withJoinsPlanned(onInputs(this.top), stage);
  }
}

/** Plans the upper joins first, so that their runtime filters reach the lower ones. */
function* withJoinsPlanned(node: FrameExpr, stage: Stage | undefined): Steps<FrameExpr> {
  if (node instanceof Join) {
    const graph = joinGraphOf(node);
    const relations = yield* transferPredicates(graph, (relation) => withJoinsPlanned(relation, stage), stage);
    return standingFor(node, () => orderJoins(graph, relations));
  }
  const inputs: FrameExpr[] = [];
  for (const input of node.inputs) inputs.push(yield* withJoinsPlanned(input, stage));
  return rebuilt(node, inputs) as FrameExpr;
}
