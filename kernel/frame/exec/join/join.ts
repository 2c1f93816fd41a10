import { isDeepStrictEqual } from "node:util";
import { andThen, eventually, type Eventually } from "../../../base/eventually.ts";
import { formatCount } from "../../../base/sizes.ts";
import { sliceColumn } from "../../../compute/select/slice.ts";
import type { Layer } from "../../../graph/layer.ts";
import { joinRuns } from "../../../graph/task-runs.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Column } from "../../../values/column.ts";
import { isFloat } from "../../../values/numeric-types.ts";
import { type Schema, typeName } from "../../../values/types.ts";
import { bindColumn } from "../../expr/bind.ts";
import { type ColumnEstimate, keyValuesOf, roughly, rowWidth } from "../../plan/estimates.ts";
import { FrameExpr } from "../../plan/frame-expr.ts";
import { sortKeysOf } from "../../plan/index/labels.ts";
import { fieldIndex, indexNames } from "../../plan/schema.ts";
import type { Estimate } from "../../plan/source.ts";
import { padded } from "../shuffle/shuffle-partitions.ts";
import { ROW_OVERHEAD } from "../shuffle/sizes.ts";
import {
  BoundJoin,
  isFilter,
  type JoinField,
  type JoinSpec,
  keepsUnmatched,
  LEFT,
  namesRead,
  narrowSpec,
  type Pair,
  readName,
  RIGHT,
  specText,
} from "./spec.ts";
import { JoinLowering } from "./strategies.ts";

export interface JoinMode {
  /** Whether the rows must come in pandas' order. */
  readonly isOrdered?: boolean;
  /** Whether its readers take any number of partitions. */
  readonly isLoose?: boolean;
}

/** An anti join is taken to keep at least this share of its rows, or nobody would have asked for it. */
const USUALLY_UNMATCHED = 0.2;

/** Pairs the rows of two frames whose keys are equal. */
export class Join extends FrameExpr {
  readonly name = "merge";
  readonly schema: Schema;
  readonly #join: BoundJoin;
  readonly #npartitions: number;
  /** Those of both sides, if they are joined on their indexes and cut alike. */
  readonly #divisions: Column | undefined;

  constructor(
    inputs: readonly FrameExpr[],
    readonly spec: JoinSpec,
    readonly mode: JoinMode = {},
  ) {
    super(inputs);
    const [left, right] = inputs;
    this.#join = new BoundJoin(spec, [left.schema, right.schema]);
    this.schema = this.#join.schema;
    this.#npartitions = Math.max(left.npartitions, right.npartitions);
    const isOnIndexes = inputs.every(({ schema }, side) => isDeepStrictEqual(indexNames(schema), spec.keys[side]));
    const [a, b] = [left.divisions, right.divisions];
    this.#divisions = isOnIndexes && a && b && areSame(a, b) ? a : undefined;
  }

  /** Whether it joins partition by partition. Its sides must then keep theirs. */
  get isAligned(): boolean {
    return this.#divisions !== undefined;
  }

  override get npartitions(): number {
    return this.#npartitions;
  }

  override get divisions(): Column | undefined {
    return this.schema.indexLevels === 1 ? this.#divisions : undefined;
  }

  override get isSorted(): boolean {
    return this.divisions !== undefined;
  }

  protected override estimateSize(): Estimate | undefined {
    const rows = joinedRows(this.inputs, this.spec);
    const widths = this.inputs.map(({ estimate, schema }) =>
      estimate?.rows ? estimate.bytes / estimate.rows / rowWidth(schema) : 1,
    );
    return rows === undefined ? undefined : { rows, bytes: rows * rowWidth(this.schema) * Math.max(...widths) };
  }

  protected override estimateColumn(name: string, depth: number): ColumnEstimate {
    const { from } = this.#field(name);
    const side = from[LEFT] === undefined ? RIGHT : LEFT;
    const [own, partner] = [
      this.inputs[side].columnEstimate(from[side] as string, depth),
      this.passesFilter(name, 1 - side),
    ];
    if (partner === undefined || keepsUnmatched(this.spec.how, side)) return own;
    const { filtered } = this.inputs[1 - side].columnEstimate(partner, depth);
    return filtered !== undefined && filtered < (own.filtered ?? Infinity) ? { ...own, filtered } : own;
  }

  #field(name: string): JoinField {
    return this.spec.fields[fieldIndex(this.schema, name) as number];
  }

  override describe(): string {
    const [own, left, right] = [this, ...this.inputs].map(
      ({ estimate }) => estimate && formatCount(roughly(estimate.rows)),
    );
    const way = this.#divisions ? " by divisions" : this.mode.isOrdered ? " in order" : "";
    return specText(this.spec) + way + (own ? `, about ${own} rows from ${left} and ${right}` : "");
  }

  override get token(): string {
    return JSON.stringify([this.spec, this.mode]);
  }

  /**
   * A condition on a key holds for its partner too. But a side that may be filled in with missing values can be filtered
   * only that way, along with the leading side.
   */
  override passesFilter(name: string, input: number): string | undefined {
    const { how, keys } = this.spec;
    const [field, other] = [this.#field(name), 1 - input];
    if (how === "outer") return undefined;
    const own = readName(field, how, input);
    if (own !== undefined) return keepsUnmatched(how, other) ? undefined : own;
    // Floats may be equal and still differ, as 0 and -0 do.
    if (keepsUnmatched(how, input) || isFloat(bindColumn(name, this.schema).type.kind)) return undefined;
    return keys[input][keys[other].indexOf(field.from[other] as string)];
  }

  override keepsEveryValue(input: number): boolean {
    return this.spec.how === ["left", "right"][input];
  }

  /** The right side of a semi or anti join gives no rows. */
  override needsOrder(input: number, isWanted: boolean): boolean {
    return isWanted && (input === LEFT || this.isAligned || !isFilter(this.spec.how));
  }

  override inOrder(): Join {
    return new Join(this.inputs, this.spec, { ...this.mode, isOrdered: true });
  }

  loosened(inputs = this.inputs): Join {
    return new Join(inputs, this.spec, { ...this.mode, isLoose: true });
  }

  withInputs(inputs: readonly FrameExpr[]): Join {
    return new Join(inputs, this.spec, this.mode);
  }

  override needs(wanted: ReadonlySet<string>, input: number): string[] {
    return namesRead(narrowSpec(this.spec, wanted), input);
  }

  override narrowed(inputs: readonly FrameExpr[], wanted: ReadonlySet<string>): Join {
    return new Join(inputs, narrowSpec(this.spec, wanted), this.mode);
  }

  lower(inputs: readonly Layer[], stage: Stage): Eventually<Layer> {
    const { isOrdered = false, isLoose } = this.mode;
    const npartitions = isLoose ? Math.max(...inputs.map(({ size }) => size)) : this.npartitions;
    const estimates = this.inputs.map(({ estimate }) => estimate && estimate.bytes + ROW_OVERHEAD * estimate.rows);
    const lowering = new JoinLowering({ join: this.#join, npartitions, isOrdered, estimates }, inputs, stage);
    if (this.#divisions) return eventually(lowering.aligned(sliceColumn(this.#divisions, 1, npartitions)));
    return andThen(eventually(lowering.bySize()), (layer) => (isLoose ? layer : withSize(layer, npartitions)));
  }
}

/** The same rows in the same order, in exactly so many partitions. */
export function withSize(layer: Layer, size: number): Layer {
  return padded(joinRuns(layer, size), size);
}

/** How many rows a join would give, if the sizes of its sides can be guessed. */
export function joinedRows(sides: Pair<FrameExpr>, { how, keys }: Pick<JoinSpec, "how" | "keys">): number | undefined {
  const [left, right] = sides.map(({ estimate }) => estimate?.rows);
  if (left === undefined || right === undefined) return undefined;
  const columns = keys[LEFT].map((_, at) => sides.map((frame, side) => frame.columnEstimate(keys[side][at])));
  const pairs = (left * right) / keyValuesOf(columns, [left, right]);
  if (how === "semi") return Math.min(left, pairs);
  if (how === "anti") return Math.max(left - pairs, USUALLY_UNMATCHED * left);
  return Math.max(pairs, ...[left, right].filter((_, side) => keepsUnmatched(how, side)));
}

function areSame(a: Column, b: Column): boolean {
  return typeName(a.type) === typeName(b.type) && isDeepStrictEqual(sortKeysOf(a), sortKeysOf(b));
}
