// An array in a file, of which each task reads one block.
import { blockLimits } from "../../array/plan/block.ts";
import { blockCount, boxOf, type Chunks } from "../../array/plan/chunks.ts";
import { ArrayExpr } from "../../array/plan/expr.ts";
import { type ExpressionNode, hasExpression } from "../../array/plan/fuse-expressions.ts";
import { ARRAY_PASSES } from "../../array/plan/passes.ts";
import { viewsOf } from "../../array/tiling/expression.ts";
import type { View } from "../../array/tiling/view.ts";
import { type Layer, taskLayer } from "../../graph/layer.ts";
import type { Operation } from "../../graph/operation.ts";
import { inputsFirst, mapGraph } from "../../graph/walk.ts";
import { type Expr, type Pass, standingFor } from "../../plan/expr.ts";
import { rebuilt } from "../../plan/optimize.ts";
import { formatShape, type Shape, sizeOf } from "../../values/shape.ts";
import { blockType, type StoredType } from "./items.ts";
import { countsOf, selectAll, selectBox, type Selection, within } from "./selection.ts";

/** Its axes are in the order in which they are stored, the slowest first. */
export interface ArraySource<Params = unknown> {
  /** In Dask's style, such as "from-zarr". */
  readonly name: string;
  /** The file, for plans. */
  readonly detail: string;
  readonly shape: Shape;
  readonly type: StoredType;
  /** The shape of the least that can be read at a time: a stored chunk. */
  readonly grain: Shape;
  readonly operation: Operation<Params, Selection>;
  readonly params: Params;
}

/** Chunks that would have each stored one decoded more often than this are made by a rechunk. */
const MOST_REREADS = 2;

export class ReadArray extends ArrayExpr {
  readonly name: string;

  constructor(
    readonly source: ArraySource,
    chunks: Chunks,
    readonly selection: Selection = selectAll(source.shape),
  ) {
    super([], chunks, blockType(source.type));
    this.name = source.name;
  }

  override get lineageKey(): object {
    return this.source;
  }

  override describe(): string {
    const part = this.size < sizeOf(this.source.shape) ? ` of ${formatShape(this.source.shape)}` : "";
    return `${this.source.detail} ${formatShape(this.shape)}${part} ${this.dtype}`;
  }

  /** Fusion comes first, since it brings a slice down to the source through the element-wise steps between them. */
  override get passes(): readonly Pass[] {
    return [...ARRAY_PASSES, narrowReads];
  }

  override recut(chunks: Chunks): ReadArray | undefined {
    const rereads = chunks.map((axis, at) => {
      const side = this.source.grain[at];
      let cuts = 0;
      for (let chunk = 1; side > 1 && chunk < axis.count; chunk++) if (axis.start(chunk) % side !== 0) cuts++;
      return 1 + cuts / Math.max(1, Math.ceil(axis.length / side));
    });
    return sizeOf(rereads) <= MOST_REREADS ? new ReadArray(this.source, chunks) : undefined;
  }

  /** Its blocks are these blocks, each cut down to what is picked. */
  picking(picked: Selection): ReadArray {
    const chunks = picked.map(({ start, step, count }, at) => this.chunks[at].slice(start, step, count));
    return standingFor(this, () => new ReadArray(this.source, chunks, within(this.selection, picked)));
  }

  withInputs(): ReadArray {
    return this;
  }

  lower(): Layer {
    const { name, operation, params } = this.source;
    const arg = (block: number): Selection => within(this.selection, selectBox(boxOf(this.chunks, block)));
    return taskLayer({ name, size: blockCount(this.chunks), operation, params, arg, ...blockLimits(this) });
  }
}

/** Has each expression read only the values of a file that it sees, unless they would add up to more than the file. */
function narrowReads(roots: readonly Expr[]): readonly Expr[] {
  const wanted = new Map<Expr, number>(roots.map((root) => [root, Infinity]));
  for (const node of inputsFirst(roots)) {
    node.inputs.forEach((input, at) => {
      if (!(input instanceof ReadArray)) return;
      const picked = hasExpression(node) && pickedBy(node, at);
      wanted.set(input, (wanted.get(input) ?? 0) + (picked ? sizeOf(countsOf(picked)) : Infinity));
    });
  }
  const isNarrowed = (input: Expr): input is ReadArray =>
    input instanceof ReadArray && (wanted.get(input) as number) < input.size;

  return mapGraph<Expr, Expr>(roots, (node, inputs) => {
    if (!hasExpression(node) || !inputs.some(isNarrowed)) return rebuilt(node, inputs);
    const picks = inputs.map((input, at) => (isNarrowed(input) ? pickedBy(node, at) : undefined));
    const arrays = picks.map((picked, at) => (picked ? (inputs[at] as ReadArray).picking(picked) : inputs[at]));
    const views = viewsOf(node.expression, node.arrays, node.chunks.length).map((view, at) => {
      const leaf = node.expression.leaves[at];
      const picked = typeof leaf === "number" && picks[leaf];
      return picked ? viewOfPicked(view, picked) : view;
    });
    return standingFor(node, () => node.withExpression({ ...node.expression, views }, arrays as ArrayExpr[]));
  });
}

/** The positions of an input that an expression sees. It is undefined if the expression has no values. */
function pickedBy({ expression, arrays, chunks }: ExpressionNode, input: number): Selection | undefined {
  if (chunks.some((axis) => axis.length === 0)) return undefined;
  const view = viewsOf(expression, arrays, chunks.length)[expression.leaves.indexOf(input)];
  return view.map(({ start, step, axis }) => {
    const count = step === 0 ? 1 : chunks[axis].length;
    return { start: Math.min(start, start + step * (count - 1)), step: Math.abs(step) || 1, count };
  });
}

function viewOfPicked(view: View, picked: Selection): View {
  return view.map(({ step, axis }, at) => ({
    start: step < 0 ? picked[at].count - 1 : 0,
    step: Math.sign(step),
    axis,
  }));
}
