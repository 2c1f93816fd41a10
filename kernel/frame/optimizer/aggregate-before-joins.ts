// Eager aggregation (Yan and Larson, 1995). If all that a group-by reduces comes from one side of a join, that side can be
// reduced by the join's keys first, and the join then pairs groups in place of rows.
import { countReaders, inputsFirst, mapGraph } from "../../graph/walk.ts";
import { type Expr, standingFor } from "../../plan/expr.ts";
import { rebuilt } from "../../plan/optimize.ts";
import { itemSize, type NumericType } from "../../values/numeric-types.ts";
import { type DataType, isLongDecimal } from "../../values/types.ts";
import { Join } from "../exec/join/join.ts";
import { type JoinField, LEFT, readName, RIGHT } from "../exec/join/spec.ts";
import { bindColumn } from "../expr/bind.ts";
import {
  aggregate,
  call,
  column,
  type Expression,
  literal,
  type NamedExpression,
  rewrite,
  rowWiseArgs,
} from "../expr/expression.ts";
import { operandsFirst } from "../expr/walk.ts";
import { Aggregate } from "../plan/aggregate.ts";
import { combinationsOf } from "../plan/estimates.ts";
import type { FrameExpr } from "../plan/frame-expr.ts";
import { hasSameTypes, HIDDEN } from "../plan/schema.ts";
import { isRowWise, isUnaligned } from "./kinds.ts";

/** A table of so many groups stays in the cache, and costs no more than the probe that it saves. */
const FEW_GROUPS = 16_384;

const FEWEST_ROWS_A_GROUP = 4;

type Reduction = Expression & { readonly kind: "aggregate" };

export function aggregateBeforeJoins(roots: readonly Expr[]): readonly Expr[] {
  if (!inputsFirst(roots).some(isUnaligned)) return roots;
  const readers = countReaders(roots);
  return mapGraph<Expr, Expr>(roots, (node, inputs) => {
    const [same, [join]] = [rebuilt(node, inputs), inputs];
    if (!(same instanceof Aggregate) || !isUnaligned(join) || readers.get(node.inputs[0]) !== 1) return same;
    if (join.mode.isOrdered || !["inner", "left", "right"].includes(join.spec.how)) return same;
    return standingFor(node, () => reducedFirst(same, join, LEFT) ?? reducedFirst(same, join, RIGHT) ?? same);
  });
}

function reducedFirst(groups: Aggregate, join: Join, side: number): Aggregate | undefined {
  const { how, keys, fields } = join.spec;
  const nameOnSide = (name: string): string | undefined =>
    readName(fields.find((field) => field.name === name) as JoinField, how, side);
  const reductions = [...new Set(groups.outputs.flatMap(([, each]) => operandsFirst(each, rowWiseArgs)))].filter(
    (node) => node.kind === "aggregate",
  );
  const canSplit = ({ name, args: [arg] }: Reduction): boolean =>
    name === "size" ||
    (arg.kind === "column" &&
      nameOnSide(arg.name) !== undefined &&
      (["count", "min", "max"].includes(name) ||
        (name === "sum" && hasSafeSums(bindColumn(arg.name, join.schema).type))));
  const by = [...new Set([...keys[side], ...groups.grouping.keys.flatMap((key) => nameOnSide(key) ?? [])])];
  if (!reductions.every(canSplit) || !pays(groups, join, side, by)) return undefined;

  const partials = reductions.map(({ name, args }, at): NamedExpression => {
    const own = args.map((arg) => (arg.kind === "column" ? column(nameOnSide(arg.name) as string) : arg));
    return [`${HIDDEN}partial${at}`, aggregate(name, own)];
  });
  const reduced = new Aggregate(join.inputs[side], { keys: by, sort: false, dropna: false }, partials);
  const passed = partials.map(([name]) => ({
    name,
    from: [LEFT, RIGHT].map((at) => (at === side ? name : undefined)),
    isIndex: false,
  }));
  const joined = new Join(join.inputs.with(side, reduced), {
    ...join.spec,
    fields: [...fields.filter(({ name }) => groups.grouping.keys.includes(name)), ...passed],
  });
  const combined = (node: Expression): Expression => {
    if (node.kind !== "aggregate") return node;
    const partial = column(partials[reductions.indexOf(node)][0]);
    // A row of the other side that has no partner still counts as one.
    if (node.name === "size") return aggregate("sum", [call("fillna", [partial, literal(1)])]);
    return aggregate(node.name === "count" ? "sum" : node.name, [partial]);
  };
  const outputs = groups.outputs.map(([name, each]): NamedExpression => [name, rewrite(each, combined, rowWiseArgs)]);
  const result = new Aggregate(joined, groups.grouping, outputs, groups.isWhole);
  return hasSameTypes(result.schema, groups.schema) ? result : undefined;
}

/** A partial sum of others could overflow, or be the NaN of two infinities, where the whole would not show it. */
function hasSafeSums(type: DataType): boolean {
  if (type.kind === "decimal") return !isLongDecimal(type);
  return /^(bool|u?int\d+)$/.test(type.kind) && itemSize(type.kind as NumericType) < 8;
}

/** The side must shrink, by a group-by no larger than the later one, and not be one that the join shrinks anyway. */
function pays(groups: Aggregate, join: Join, side: number, by: readonly string[]): boolean {
  const input = join.inputs[side];
  const rowsOf = ({ estimate }: FrameExpr): number => estimate?.rows ?? NaN;
  const count = combinationsOf(by.map((key) => input.columnEstimate(key)));
  let source = input;
  while (isRowWise(source)) [source] = source.inputs;
  // A group-by between two joins would fix their order.
  return (
    !(source instanceof Join) &&
    FEWEST_ROWS_A_GROUP * count <= rowsOf(input) &&
    count <= Math.max(FEW_GROUPS, 2 * rowsOf(groups)) &&
    2 * rowsOf(join) >= rowsOf(input)
  );
}
