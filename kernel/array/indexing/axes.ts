// Operations that only rearrange axes. Each is a view, so it fuses with whatever reads it.
import { DaskError } from "../../base/errors.ts";
import { checkAxes, checkAxis, checkShape, formatShape, type Shape } from "../../values/shape.ts";
import { Axis } from "../plan/axis.ts";
import { viewed } from "../plan/blockwise.ts";
import { normalizeChunks } from "../plan/chunks.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import { broadcastView, fixedAt, following } from "../tiling/view.ts";

/** @param order For each axis of the result, the one that it was. By default, they are reversed. */
export function transpose(array: ArrayExpr, order?: readonly number[]): ArrayExpr {
  const axes = order === undefined ? [...array.shape.keys()].reverse() : checkAxes(order, array.shape);
  if (axes.length !== array.ndim) {
    throw new DaskError(`transpose needs all ${array.ndim} axes in their new order, not [${axes.join(", ")}].`);
  }
  return viewed("transpose", array, ({ chunks }) => ({
    view: chunks.map((_, axis) => following(axes.indexOf(axis))),
    chunks: axes.map((axis) => chunks[axis]),
  }));
}

export function moveaxis(array: ArrayExpr, source: number, destination: number): ArrayExpr {
  const [from, to] = [checkAxis(source, array.shape), checkAxis(destination, array.shape)];
  return transpose(array, [...array.shape.keys()].toSpliced(from, 1).toSpliced(to, 0, from));
}

export function swapaxes(array: ArrayExpr, first: number, second: number): ArrayExpr {
  const [a, b] = [checkAxis(first, array.shape), checkAxis(second, array.shape)];
  return transpose(array, [...array.shape.keys()].with(a, b).with(b, a));
}

/** @param axis Where the new axes, of length 1, are in the result. */
export function expandDims(array: ArrayExpr, axis: number | readonly number[]): ArrayExpr {
  const shape = [...array.shape, ...[axis].flat().map(() => 1)];
  const added = checkAxes(axis, shape);
  const old = [...shape.keys()].filter((at) => !added.includes(at));
  return viewed("expand-dims", array, ({ chunks }) => ({
    view: old.map(following),
    chunks: shape.map((_, at) => chunks[old.indexOf(at)] ?? Axis.even(1)),
  }));
}

/** Gives a vector further axes, so that it is broadcast along this one of `ndim`. */
export function alongAxis(vector: ArrayExpr, axis: number, ndim: number): ArrayExpr {
  return expandDims(
    vector,
    Array.from({ length: ndim - axis - 1 }, (_, at) => at + 1),
  );
}

/** Drops axes of length 1: by default, all that are known to have it. */
export function squeeze(array: ArrayExpr, axis?: number | readonly number[]): ArrayExpr {
  const all = [...array.shape.keys()];
  const dropped = axis === undefined ? all.filter((at) => array.shape[at] === 1) : checkAxes(axis, array.shape);
  const kept = all.filter((at) => !dropped.includes(at));
  return viewed("squeeze", array, ({ chunks, shape }) => {
    const wrong = dropped.find((at) => chunks[at].isKnown && shape[at] !== 1);
    if (wrong !== undefined) throw new DaskError(`Axis ${wrong} of ${formatShape(shape)} is not of length 1.`);
    return {
      view: all.map((at) => (kept.includes(at) ? following(kept.indexOf(at)) : fixedAt(0))),
      chunks: kept.map((at) => chunks[at]),
    };
  });
}

export function broadcastTo(array: ArrayExpr, target: number | Shape): ArrayExpr {
  const shape = checkShape("shape", target);
  return viewed("broadcast", array, (source) => {
    const own = shape.map((_, at) => source.chunks.at(at - shape.length));
    const fits = own.every((axis, at) => !axis?.isKnown || axis.length === 1 || axis.length === shape[at]);
    if (!fits || source.ndim > shape.length) {
      throw new DaskError(`The shape ${formatShape(source.shape)} does not broadcast to ${formatShape(shape)}.`);
    }
    const kept = own.map((axis, at) => (axis?.length === shape[at] ? axis : undefined));
    const spec = kept.map((axis) => (axis ? axis.largest || -1 : "auto"));
    const chunks = normalizeChunks(spec, shape, array.dtype).map((axis, at) => kept[at] ?? axis);
    return { view: broadcastView(source.shape, shape.length), chunks };
  });
}
