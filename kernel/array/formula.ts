// A formula gives each value of an array from the values at the same position of its leaves, which are broadcast.
import { bytesOf } from "../base/bytes.ts";
import type { Layer, Read, TaskLayerSpec } from "../graph/layer.ts";
import { type Fill, type Generator, openGenerator } from "../simd/generators.ts";
import type { TypedArray } from "../simd/numeric-types.ts";
import type { Term } from "../simd/term.ts";
import { type OpenInput, TileCode } from "../simd/tile-code.ts";
import { copyRange, type TileMachine } from "../simd/tiles.ts";
import { offsetOf, type Shape, sizeOf, stridesOf } from "../values/shape.ts";
import { blockAt, blockCount, type Box, boxOf, type Chunks } from "./chunks.ts";
import type { ArrayExpr } from "./expr.ts";
import { readTiles } from "./tile-reader.ts";
import { Tiling } from "./tiling.ts";

/** The position of an input array among a node's inputs, or an array that is generated where it is needed. */
export type Leaf = number | { readonly generator: Generator; readonly shape: Shape };

/** Plain data. The term's inputs are positions in `leaves`. */
export interface Formula {
  readonly term: Term;
  readonly leaves: readonly Leaf[];
  /** The operations that went into it, operands first. */
  readonly names: readonly string[];
}

/** A task's part of the array, and the part of each input that its block of that input holds. */
export interface Placement {
  readonly box: Box;
  readonly inputs: readonly Box[];
}

const NAMED_OPERATIONS = 4;

export function nameOf(names: readonly string[]): string {
  return (names.length > NAMED_OPERATIONS ? [names[0], "…", ...names.slice(-2)] : names).join(" → ");
}

/** Equal formulas give equal text. It keeps apart what JSON would not: bigints, NaN, the infinities and -0. */
export function tokenOf({ term, leaves }: Formula): string {
  const spell = (_: string, value: unknown): unknown => {
    if (typeof value !== "number" && typeof value !== "bigint") return value;
    return Object.is(value, -0) ? "-0" : String(value);
  };
  return JSON.stringify([term, leaves], spell);
}

/** The tasks that evaluate a formula on each block of `chunks`, which must refine the chunks of every input. */
export function placeTasks(
  chunks: Chunks,
  arrays: readonly ArrayExpr[],
  inputs: readonly Layer[],
): Pick<TaskLayerSpec<unknown, Placement>, "size" | "inputs" | "reads" | "arg"> {
  const grids = arrays.map((array) => array.chunks);
  const isAligned = grids.every(
    (grid) => grid.length === chunks.length && grid.every((axis, at) => axis.equals(chunks[at])),
  );
  const readsFor = (block: number, { start }: Box): Read[] =>
    grids.map((grid, input) => ({ input, index: isAligned ? block : blockAt(grid, start) }));
  return {
    size: blockCount(chunks),
    inputs,
    reads: isAligned ? undefined : (block) => readsFor(block, boxOf(chunks, block)),
    arg(block) {
      const box = boxOf(chunks, block);
      return { box, inputs: readsFor(block, box).map(({ input, index }) => boxOf(grids[input], index)) };
    },
  };
}

/** Prepares terms over some leaves to run on the tiles of a task's box, which must not be empty. */
export function compileOnBox(
  machine: TileMachine,
  terms: readonly Term[],
  leaves: readonly Leaf[],
  { box, inputs }: Placement,
  blocks: readonly unknown[],
): { tiling: Tiling; code: TileCode } {
  const { start, shape } = box.shape.length > 0 ? box : { start: [0], shape: [1] };
  const tiling = new Tiling(shape);
  const open: OpenInput = (index, type) => {
    const leaf = leaves[index];
    const isBlock = typeof leaf === "number";
    const held = isBlock ? inputs[leaf] : { start: leaf.shape.map(() => 0), shape: leaf.shape };
    const fill = isBlock ? openBlock(machine, blocks[leaf] as TypedArray) : openGenerator(machine, leaf.generator);
    const own = stridesOf(held.shape).map((stride, axis) => (held.shape[axis] === 1 ? 0 : stride));
    const strides = shape.map((_, axis) => own.at(axis - shape.length) ?? 0);
    const first = offsetOf(start, strides) - offsetOf(held.start, own);
    const isBroadcast = sizeOf(shape.filter((_, axis) => strides[axis] === 0)) > 1;
    return readTiles(machine, tiling, { type, fill, first, strides }, isBroadcast);
  };
  return { tiling, code: new TileCode(machine, terms, open) };
}

function openBlock(machine: TileMachine, block: TypedArray): Fill {
  const bytes = bytesOf(block);
  const size = block.BYTES_PER_ELEMENT;
  return (address, first, count) => copyRange(machine.bytes, address, bytes, first * size, count * size);
}
