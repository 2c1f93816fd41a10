// Views of arrays: the grid of their chunks, and the corner of one block.
import { type Box, boxOf, type Chunks, gridOf } from "../array/plan/chunks.ts";
import type { ChunkGrid, TableView } from "../base/views.ts";
import { itemOf, type NDArray } from "../values/ndarray.ts";
import { formatShape, unravel } from "../values/shape.ts";
import { rowsThatFit } from "./frames.ts";

/** More lines than this would merge in a picture. */
const MOST_DRAWN_CHUNKS = 24;
const MOST_COLUMNS = 1000;

export function chunkGrid(chunks: Chunks): ChunkGrid {
  return chunks.map((axis) => {
    const drawn = Math.min(axis.count, MOST_DRAWN_CHUNKS);
    const indexes = Array.from({ length: drawn }, (_, at) => Math.floor((at * axis.count) / drawn));
    return {
      length: axis.length,
      count: axis.count,
      chunks: indexes.map((index) => ({ index, start: axis.start(index) })),
    };
  });
}

/** The part of a block that a preview shows: the first rows and columns of its first plane. */
export function cornerOf(chunks: Chunks, block: number): Box {
  const { start, shape } = boxOf(chunks, block);
  const columns = shape.length > 1 ? Math.min(shape[shape.length - 1], MOST_COLUMNS) : 1;
  const rows = rowsThatFit(columns + 1);
  const limits = shape.length > 1 ? [...shape.slice(2).fill(1), rows, columns] : [rows];
  return { start, shape: shape.map((size, axis) => Math.min(size, limits[axis])) };
}

/** Rows and columns are labelled by their place in the whole array. */
export function cornerTable(chunks: Chunks, block: number, { data, dtype, shape }: NDArray): TableView {
  const box = boxOf(chunks, block);
  const isFlat = shape.length === 1;
  const [height, width] = isFlat ? [shape[0], 1] : shape.slice(-2);
  const [top, left] = box.start.slice(-2);
  const position = formatShape(unravel(block, gridOf(chunks)));
  const plane = shape.length > 2 ? `, at [${box.start.slice(0, -2).join(", ")}, :, :]` : "";
  const columns = Array.from({ length: width }, (_, at) => (isFlat ? "value" : String(left + at)));
  const rows = Array.from({ length: data.length === 0 ? 0 : height }, (_, row) => [
    String(top + row),
    ...columns.map((_, column) => String(itemOf(data, dtype, row * width + column))),
  ]);
  return {
    kind: "table",
    title: `Block ${position} of shape ${formatShape(box.shape)}${plane}`,
    columns: [
      { name: "", type: "", isIndex: true, isNumeric: true },
      ...columns.map((name) => ({ name, type: dtype, isIndex: false, isNumeric: dtype !== "bool" })),
    ],
    rows,
    totalRows: box.shape.slice(-2)[0],
    totalColumns: isFlat ? 1 : box.shape[shape.length - 1],
  };
}
