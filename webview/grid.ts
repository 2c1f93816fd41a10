// An array's chunks as a strip, a rectangle or a box. It needs no DOM and its colours suit any theme, so hovers use it too.
import { formatCount } from "../kernel/base/sizes.ts";
import type { ChunkGrid } from "../kernel/base/views.ts";
import { type Markup, markup } from "./markup.ts";

type Axis = ChunkGrid[number];

const LONGEST = 110;
const SHORTEST = 22;
const MARGIN = 20;
/** How far a box's depth goes right and up, for each unit of its length. */
const SLANT = 0.45;
const FLAT: Axis = { length: 1, count: 1, chunks: [{ index: 0, start: 0 }] };

/** A box shows the last three axes. Each face is a unit square, whose `data-face` is its position in `facesOf`. */
export function gridDrawing(grid: ChunkGrid, selected?: number): Markup {
  const [deep, down, across] = lastThree(grid);
  const longest = Math.max(1, deep.length, down.length, across.length);
  const extent = ({ length }: Axis): number =>
    Math.round(Math.max(SHORTEST, LONGEST * Math.sqrt(length / longest) || 0));
  const [width, height] = [extent(across), extent(down)];
  const depth = grid.length > 2 ? Math.round(extent(deep) * SLANT) : 0;
  const [left, top] = [MARGIN, 4 + depth];
  const matrices = [
    [width, 0, 0, height, left, top],
    [width, 0, depth, -depth, left, top],
    [depth, -depth, 0, height, left + width, top],
  ];
  const faces = facesOf(grid).map((face, at) => drawFace(face, at, matrices[at], selected));
  const label = (axis: Axis, x: number, y: number, turn: number): Markup | false =>
    axis !== FLAT && markup`<text transform="translate(${x} ${y}) rotate(${turn})">${formatCount(axis.length)}</text>`;
  const [fullWidth, fullHeight] = [width + depth + 2 * MARGIN, top + height + MARGIN];
  return markup`<svg xmlns="http://www.w3.org/2000/svg" class="grid" width="${fullWidth}" height="${fullHeight}" role="img"
aria-label="A grid of ${grid.map(({ count }) => count).join(" by ")} chunks">${faces}
<g class="labels" fill="#8b8b8b" font-family="sans-serif" font-size="11" text-anchor="middle">
${label(across, left + width / 2, top + height + 14, 0)}${label(down, left - 6, top + height / 2, -90)}
${label(deep, left + width + depth / 2 + 10, top + height - depth / 2 + 10, -45)}</g></svg>`;
}

interface Face {
  readonly u: Axis;
  readonly v: Axis;
  readonly blockAt: (u: number, v: number) => number;
}

function lastThree(grid: ChunkGrid): Axis[] {
  return [FLAT, FLAT, FLAT, ...grid].slice(-3);
}

/** The front, then a box's top and right side. */
function facesOf(grid: ChunkGrid): Face[] {
  const [deep, down, across] = lastThree(grid);
  const block = (plane: number, row: number, column: number): number =>
    (plane * down.count + row) * across.count + column;
  const faces: Face[] = [
    { u: across, v: down, blockAt: (column, row) => block(0, row, column) },
    { u: across, v: deep, blockAt: (column, plane) => block(plane, 0, column) },
    { u: deep, v: down, blockAt: (plane, row) => block(plane, row, across.count - 1) },
  ];
  return faces.slice(0, grid.length > 2 ? 3 : 1);
}

/** The block at a point of a face's unit square. */
export function blockAt(grid: ChunkGrid, face: number, x: number, y: number): number {
  const { u, v, blockAt } = facesOf(grid)[face];
  const chunkAt = ({ chunks, length }: Axis, share: number): number =>
    chunks.findLast(({ start }) => start <= share * length)?.index ?? 0;
  return blockAt(chunkAt(u, x), chunkAt(v, y));
}

function drawFace({ u, v, blockAt }: Face, position: number, matrix: number[], selected?: number): Markup {
  const [us, vs] = [u, v].map(({ chunks, length }) => [
    ...chunks.map(({ start }) => +(start / length || 0).toFixed(4)),
    1,
  ]);
  const lines = [...us.map((x) => `M${x} 0V1`), ...vs.map((y) => `M0 ${y}H1`)];
  const marks = u.chunks.flatMap((column, i) =>
    v.chunks.flatMap((row, j) =>
      blockAt(column.index, row.index) === selected ? `M${us[i]} ${vs[j]}H${us[i + 1]}V${vs[j + 1]}H${us[i]}z` : [],
    ),
  );
  return markup`<g data-face="${position}" transform="matrix(${matrix.join(" ")})">
<rect width="1" height="1" fill="#ecb172" fill-opacity="${[0.85, 0.6, 0.7][position]}"/>
${marks.length > 0 && markup`<path class="chosen" d="${marks}"/>`}
<path d="${lines}" stroke="#8b4903" vector-effect="non-scaling-stroke"/></g>`;
}
