// The loop of a reduction's task. It stands apart from the task's preparations, which V8 would compile along with it.
import { checkStop } from "../../base/stop.ts";
import { type Shape, sizeOf, stridesOf } from "../../values/shape.ts";
import type { TileCode } from "../elementwise/tile-code.ts";
import type { ReduceKernels } from "../reduce/kernels.ts";
import type { Reducer } from "../reduce/reducer.ts";
import type { Arena } from "../runtime/arena.ts";
import type { Operand } from "../runtime/operand.ts";
import { storePositions } from "./strided.ts";
import type { Tiling } from "./tiling.ts";

/** Where one output of the code goes. */
export interface FoldTarget {
  readonly reducer: Reducer;
  readonly parts: readonly Operand[];
}

/** How the values of a tile fall to its results. */
interface TileLayout {
  readonly count: number;
  readonly depth: number;
  readonly width: number;
  /** For a tile that must be rearranged first, the list that `gather` takes. Otherwise 0. */
  readonly positions: number;
}

/** Shorter rows are quicker to turn into columns than to fold one by one. */
const SHORTEST_ROW = 12;

/** Likewise for slabs of fewer columns. */
const NARROWEST_SLAB = 6;

export class TileFolder {
  readonly #rearranged: number;
  readonly #currentResult: () => number;
  /** A tile is either full or the last along its axis. */
  readonly #full: TileLayout;
  readonly #last: TileLayout;

  constructor(
    private readonly arena: Arena<ReduceKernels>,
    private readonly tiling: Tiling,
    private readonly code: TileCode,
    private readonly targets: readonly FoldTarget[],
    axes: readonly number[],
  ) {
    const { shape, tile, axis: cut } = tiling;
    const reduced = axes.map((axis) => axis - cut).filter((axis) => axis >= 0);
    const rest = shape[cut] % tile[0];
    this.#full = layOut(arena, tile, reduced);
    this.#last = rest > 0 ? layOut(arena, tile.with(0, rest), reduced) : this.#full;
    this.#rearranged = tiling.allocate(arena);
    this.#currentResult = tiling.follow(stridesOf(shape.map((length, axis) => (axes.includes(axis) ? 1 : length))));
  }

  run(): void {
    while (this.#step());
  }

  /** Folds the current tile, and says whether there is another. */
  #step(): boolean {
    checkStop();
    const { tiling, targets } = this;
    const values = tiling.count;
    const { count, depth, width, positions } = values === this.#full.count * this.#full.depth ? this.#full : this.#last;
    this.code.run(values);
    for (let i = 0; i < targets.length; i++) {
      const { reducer } = targets[i];
      const tile = this.code.addressOf(i);
      if (positions) this.arena.exports.gather(reducer.type, values, this.#rearranged, tile, positions);
      reducer.addTile(positions ? this.#rearranged : tile, count, depth, width);
    }
    if (tiling.advance(tiling.inner)) return true;
    const start = this.#currentResult();
    for (let i = 0; i < targets.length; i++) targets[i].reducer.drain(targets[i].parts, start, count);
    return tiling.advance(tiling.outer);
  }
}

function layOut(arena: Arena<ReduceKernels>, tile: Shape, axes: readonly number[]): TileLayout {
  const longAxes = [...tile.keys()].filter((axis) => tile[axis] > 1);
  const reduced = longAxes.filter((axis) => axes.includes(axis));
  const kept = longAxes.filter((axis) => !axes.includes(axis));
  const lengthsOf = (some: readonly number[]): number[] => some.map((axis) => tile[axis]);
  const [count, depth] = [sizeOf(lengthsOf(kept)), sizeOf(lengthsOf(reduced))];
  const trailing = kept.filter((axis) => reduced.every((other) => other < axis));
  const width = sizeOf(lengthsOf(trailing));
  const areAdjacent = kept.every((axis) => trailing.includes(axis) || axis < reduced[0]);
  const isWorthIt = width === count || (width === 1 ? depth >= SHORTEST_ROW : width >= NARROWEST_SLAB);
  if (areAdjacent && isWorthIt) return { count, depth, width, positions: 0 };
  const order = [...reduced, ...kept];
  const strides = stridesOf(tile);
  const positions = storePositions(
    arena,
    lengthsOf(order),
    order.map((axis) => strides[axis]),
  );
  return { count, depth, width: count, positions };
}
