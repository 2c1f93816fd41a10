// Chooses how to join from the sizes of the sides: by broadcasting one, partition by partition, or by shuffling both.
import { type Steps, wait } from "../../../base/eventually.ts";
import { heldLayer, type Layer } from "../../../graph/layer.ts";
import { memoryLimit } from "../../../memory/budget.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Column } from "../../../values/column.ts";
import { backInOrder, type Keyed, numbered, type Partitioning } from "../shuffle/numbered.ts";
import {
  evenStarts,
  gathered,
  overShufflePartitions,
  padded,
  type ShufflePartitionsSpec,
} from "../shuffle/shuffle-partitions.ts";
import { shuffleByKeys } from "../shuffle/shuffle.ts";
import { estimateBytes, shufflePartitionsEach, taskCapacity } from "../shuffle/sizes.ts";
import { broadcastJoin } from "./broadcast-join.ts";
import { type HeldSide, holdSide, isSmall, paysToBroadcast } from "./broadcast.ts";
import type { JoinPlan } from "./hash-join.ts";
import { cutsOfPartitions } from "./key-ranges.ts";
import { JOIN_IN_RANGES, JOIN_PARTITION } from "./operations.ts";
import {
  type BoundJoin,
  type How,
  keepsUnmatched,
  leadingSide,
  LEFT,
  outputsOf,
  type Pair,
  RIGHT,
  type Source,
} from "./spec.ts";

export interface JoinRequest {
  readonly join: BoundJoin;
  readonly npartitions: number;
  /** Whether the rows must come in pandas' order. */
  readonly isOrdered: boolean;
  /** Rough sizes in bytes, known without running anything. */
  readonly estimates: Pair<number | undefined>;
}

export class JoinLowering {
  readonly #how: How;
  readonly #leading: number;
  readonly #sides: Keyed[];
  /** The result's columns, and then any that it is sorted by. */
  readonly #sources: Source[];
  #areSorted = false;

  constructor(
    private readonly request: JoinRequest,
    inputs: Pair<Layer>,
    private readonly stage: Stage,
  ) {
    this.#how = request.join.spec.how;
    this.#leading = leadingSide(this.#how);
    this.#sides = request.join.sides(inputs);
    this.#sources = [...request.join.sources];
  }

  /** Computes the side that is likely the cheaper to build on, and the other only if that may be too. */
  *bySize(): Steps<Layer> {
    const { estimates, isOrdered, npartitions } = this.request;
    const sizes = estimates.includes(undefined) ? this.#sides.map((side) => side.layer.size) : (estimates as number[]);
    const [left, right] = sizes.map((size, side) => size * this.#handicap(side));
    const candidates = left < right ? [LEFT, RIGHT] : [RIGHT, LEFT];
    const bytes = [Infinity, Infinity];
    for (const [rank, build] of candidates.entries()) {
      if (rank > 0 && (estimates[build] ?? 0) > 2 * bytes[1 - build]) break;
      bytes[build] = yield* this.#estimate(build);
      const pays = paysToBroadcast(bytes[build], estimates[1 - build] ?? 0, this.stage.workers);
      if (!pays || (isOrdered && keepsUnmatched(this.#how, build))) continue;
      const mustSort = isOrdered && build === this.#leading;
      if (mustSort) this.#numberRows();
      const layer = yield* this.#broadcast(build);
      return mustSort ? yield* this.#sorted(layer, npartitions) : layer;
    }

    const [build] = candidates.sort((a, b) => bytes[a] - bytes[b]);
    if (isOrdered) this.#numberRows(this.#how === "outer");
    const layer = this.#partitioned(build, this.#shuffled(build, bytes[build]), 2 * taskCapacity());
    return isOrdered ? yield* this.#sorted(layer, npartitions) : layer;
  }

  /** For sides that are sorted and cut at the same `borders`, as the result then is. */
  *aligned(borders: Column): Steps<Layer> {
    const build = 1 - this.#leading;
    this.#areSorted = true;
    yield* this.#estimate(build);
    const { layer: held, types } = this.#sides[build];
    const fits =
      held.kind !== "held" || held.blocks.every((block) => isSmall(estimateBytes(heldLayer("", [block]), types) / 2));
    const layersOf = (): Layer[] => this.#sides.map((side) => padded(side.layer, this.request.npartitions));
    if (fits && this.#how !== "outer") return this.#partitioned(build, layersOf(), Infinity);

    if (this.#how !== "outer") {
      const side = this.#sides[build] as HeldSide;
      const cuts = yield* cutsOfPartitions(side, borders, this.stage);
      const fitsWhole = side.layer.blocks.every(({ bytes }) => bytes * this.stage.workers <= memoryLimit() / 8);
      const step = cuts && { operation: JOIN_IN_RANGES, params: { ...this.#plan(build), cuts, fitsWhole } };
      if (step) return this.#overSides(step, build, layersOf());
    }
    if (!fits) this.#numberRows(true);
    else this.#sources.push(...this.request.join.keySources);
    const layer = this.#partitioned(build, layersOf(), fits ? Infinity : 2 * taskCapacity());
    const { length } = borders;
    const firstNumbers: Column = { type: { kind: "int64" }, length, values: new BigInt64Array(length) };
    return yield* this.#sorted(layer, fits ? "each by itself" : { length, columns: [borders, firstNumbers] });
  }

  /** How many times smaller than the other a side must be, to be worth building on. */
  #handicap(side: number): number {
    // Building on the other side keeps the leading side's order for nothing.
    if (this.request.isOrdered && side === this.#leading) return keepsUnmatched(this.#how, side) ? Infinity : 16;
    // Which build rows have partners is known only after every probe.
    return keepsUnmatched(this.#how, side) || (this.#how === "semi" && side === LEFT) ? 3 : 1;
  }

  *#estimate(side: number): Steps<number> {
    if (this.stage.isDraft) return this.request.estimates[side] ?? 0;
    const held = yield* wait(holdSide(this.#sides[side], this.stage));
    this.#sides[side] = held;
    return held.estimatedBytes;
  }

  /** The partners of one leading row come in order, so a stable sort by its number gives pandas' order. */
  #numberRows(isByKeyFirst = false): void {
    const side = (this.#sides[this.#leading] = numbered(this.#sides[this.#leading]));
    const from = [LEFT, RIGHT].map((each) => (each === this.#leading ? side.types.length - 1 : undefined));
    if (isByKeyFirst) this.#sources.push(...this.request.join.keySources);
    this.#sources.push({ type: { kind: "int64" }, from });
  }

  *#sorted(layer: Layer, partitions: Partitioning): Steps<Layer> {
    const types = this.#sources.map((source) => source.type);
    return yield* wait(backInOrder({ layer, types }, this.request.join.sources.length, partitions, this.stage));
  }

  *#broadcast(build: number): Steps<Layer> {
    const sides = { probe: this.#sides[1 - build], build: this.#sides[build] };
    return yield* broadcastJoin(this.#plan(build), sides, this.stage);
  }

  #shuffled(build: number, bytes: number): Layer[] {
    if (this.#how === "cross") {
      const { layer: probe } = this.#sides[1 - build];
      return this.#sides.map(({ layer }, side) => (side === build ? gathered(layer, probe.size) : layer));
    }
    const { npartitions } = this.request;
    const size = npartitions * shufflePartitionsEach(bytes, npartitions);
    return this.#sides.map(({ layer, types, keys }) => shuffleByKeys(layer, types, keys, size));
  }

  #partitioned(build: number, layers: Pair<Layer>, capacity: number): Layer {
    const params = { ...this.#plan(build), capacity };
    return this.#overSides({ operation: JOIN_PARTITION, params }, build, layers);
  }

  #overSides<Params>(
    step: Pick<ShufflePartitionsSpec<Params>, "operation" | "params">,
    build: number,
    layers: Pair<Layer>,
  ): Layer {
    return overShufflePartitions({
      ...step,
      name: "join",
      sides: [layers[1 - build], layers[build]],
      starts: evenStarts(this.request.npartitions, layers[build].size),
      workers: this.stage.workers,
    });
  }

  #plan(build: number): JoinPlan {
    const [how, probe] = [this.#how, 1 - build];
    return {
      probeKeys: this.#sides[probe].keys,
      buildKeys: this.#sides[build].keys,
      probeTypes: this.#sides[probe].types,
      buildTypes: this.#sides[build].types,
      outputs: outputsOf(this.#sources, build),
      matched: how === "semi" ? (build === LEFT ? "build rows" : "once") : how === "anti" ? "nothing" : "pairs",
      keepsProbe: keepsUnmatched(how, probe),
      keepsBuild: keepsUnmatched(how, build),
      areSorted: this.#areSorted,
    };
  }
}
