// Writes an array as aligned, nested lists. A large one shows only the ends of each axis.
import type { NumericType, Scalar } from "./numeric-types.ts";
import { type Shape, sizeOf, stridesOf } from "./shape.ts";

const MOST_VALUES = 1000;
const SHOWN_AT_ENDS = 3;
const LINE_WIDTH = 100;
const GAP = "…";

type Cells = string | Cells[];

export function formatArray(shape: Shape, type: NumericType, itemAt: (index: number) => Scalar): string {
  if (sizeOf(shape) === 0) return "[]";
  const strides = stridesOf(shape);
  const isCut = sizeOf(shape) > MOST_VALUES;
  let written = 0;
  let width = 0;

  function collect(axis: number, start: number): Cells {
    if (axis === shape.length) {
      const text = formatItem(itemAt(start), type);
      width = Math.max(width, text.length);
      written++;
      return text;
    }
    const cells: Cells[] = [];
    for (let i = 0; i < shape[axis]; i++) {
      if (written === MOST_VALUES) return [...cells, GAP];
      if (isCut && i === SHOWN_AT_ENDS && shape[axis] > 2 * SHOWN_AT_ENDS) {
        cells.push(GAP);
        i = shape[axis] - SHOWN_AT_ENDS;
      }
      cells.push(collect(axis + 1, start + i * strides[axis]));
    }
    return cells;
  }

  function write(cells: Cells, depth: number): string {
    if (typeof cells === "string") return cells === GAP ? GAP : cells.padStart(width);
    const perLine = depth === shape.length - 1 ? Math.floor(LINE_WIDTH / (width + 2)) : 1;
    const separator = (i: number): string => (i % perLine === 0 ? `,\n${" ".repeat(depth + 1)}` : ", ");
    return `[${cells.map((cell, i) => (i > 0 ? separator(i) : "") + write(cell, depth + 1)).join("")}]`;
  }

  return write(collect(0, 0), 0);
}

function formatItem(item: Scalar, type: NumericType): string {
  if (typeof item !== "number" || Number.isInteger(item)) return String(item);
  return String(Number(item.toPrecision(type === "float32" ? 7 : 8)));
}
