// Basic indexing. It is a view, so only the chosen values are ever generated, and only their blocks read.
import { DaskError, quote } from "../../base/errors.ts";
import { checkAxes } from "../../values/shape.ts";
import { Axis } from "../plan/axis.ts";
import { viewed } from "../plan/blockwise.ts";
import type { ArrayExpr } from "../plan/expr.ts";
import { fixedAt, type Track } from "../tiling/view.ts";

/** As in Python: a negative bound counts from the end, and one beyond an end is that end. */
export interface Slice {
  readonly start?: number;
  readonly stop?: number;
  readonly step?: number;
}

/** `null` adds an axis. The others each take one of the array's. */
export type BasicIndex = number | Slice | null;

export const WHOLE: Slice = {};

export function parseSlice(text: string): Slice {
  const parts = text.split(":").map((part) => part.trim());
  const [start, stop, step] = parts.map((part) => (part === "" ? undefined : Number(part)));
  if (parts.length < 2 || parts.length > 3 || !parts.every((part) => /^([-+]?\d+(e\+?\d+)?)?$/.test(part))) {
    throw new DaskError(`${quote(text)} is not a slice. Write "start:stop:step" with whole numbers, as in "1:8:2".`);
  }
  if (step === 0) throw new DaskError(`The step of the slice ${quote(text)} must not be 0.`);
  return { start, stop, step };
}

export function outOfBounds(index: number | bigint, axis: number, length: number): DaskError {
  return new DaskError(`The index ${index} is out of bounds for axis ${axis}, whose length is ${length}.`);
}

/** @param indices Between them, they take every axis. */
export function basicIndex(array: ArrayExpr, indices: readonly BasicIndex[]): ArrayExpr {
  return viewed("getitem", array, (source) => {
    const view: Track[] = [];
    const chunks: Axis[] = [];
    for (const index of indices) {
      const axis = source.chunks[view.length];
      if (index === null) {
        chunks.push(Axis.even(1));
      } else if (typeof index === "number") {
        if (index < -axis.length || index >= axis.length) throw outOfBounds(index, view.length, axis.length);
        view.push(fixedAt(index < 0 ? index + axis.length : index));
      } else {
        const { start, step, length } = resolve(index, axis.length);
        view.push({ start, step, axis: chunks.length });
        chunks.push(axis.isKnown ? axis.slice(start, step, length) : axis);
      }
    }
    return { view, chunks };
  });
}

function resolve({ start, stop, step = 1 }: Slice, size: number): { start: number; step: number; length: number } {
  const [least, most] = step > 0 ? [0, size] : [-1, size - 1];
  const bounded = (bound: number | undefined, otherwise: number): number =>
    bound === undefined ? otherwise : Math.min(Math.max(bound < 0 ? bound + size : bound, least), most);
  const [first, end] = [bounded(start, step > 0 ? least : most), bounded(stop, step > 0 ? most : least)];
  const stride = Math.sign(step) * Math.min(Math.abs(step), size || 1);
  const length = Math.max(0, Math.ceil((end - first) / stride));
  return { start: first, step: length > 1 ? stride : 1, length };
}

/** Indexes one axis and leaves the others. */
export function indexAxis(array: ArrayExpr, axis: number, index: number | Slice): ArrayExpr {
  const indices = array.shape.map((_, at) => (at === axis ? index : WHOLE));
  return basicIndex(array, indices);
}

export function slice(array: ArrayExpr, axis: number, start?: number, stop?: number): ArrayExpr {
  return indexAxis(array, axis, { start, stop });
}

export function flip(array: ArrayExpr, axis?: number | readonly number[] | null): ArrayExpr {
  const axes = checkAxes(axis, array.shape);
  const indices = array.shape.map((_, at) => (axes.includes(at) ? { step: -1 } : WHOLE));
  return basicIndex(array, indices);
}
