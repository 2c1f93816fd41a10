import { isDeepStrictEqual } from "node:util";
import { eventually, type Eventually } from "../../../base/eventually.ts";
import { sliceColumn } from "../../../compute/select/slice.ts";
import type { Layer } from "../../../graph/layer.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Column } from "../../../values/column.ts";
import { type Schema, typeName } from "../../../values/types.ts";
import { FrameExpr } from "../../plan/frame-expr.ts";
import { sortKeysOf } from "../../plan/index/labels.ts";
import { indexNames } from "../../plan/schema.ts";
import type { Estimate } from "../../plan/source.ts";
import { ROW_OVERHEAD } from "../shuffle/sizes.ts";
import { BoundJoin, type JoinSpec, keepsUnmatched, leadingSide, namesRead, narrowSpec, specText } from "./spec.ts";
import { JoinLowering } from "./strategies.ts";

/** Pairs the rows of two frames whose keys are equal. */
export class Join extends FrameExpr {
  readonly name = "merge";
  readonly schema: Schema;
  readonly #join: BoundJoin;
  readonly #npartitions: number;
  readonly #estimate: Estimate | undefined;
  /** Those of both sides, if they are joined on their indexes and cut alike. */
  readonly #divisions: Column | undefined;

  /** @param isOrdered Whether the rows must come in pandas' order. */
  constructor(
    inputs: readonly FrameExpr[],
    readonly spec: JoinSpec,
    readonly isOrdered = false,
  ) {
    super(inputs);
    const [left, right] = inputs;
    this.#join = new BoundJoin(spec, [left.schema, right.schema]);
    this.schema = this.#join.schema;
    this.#npartitions = Math.max(left.npartitions, right.npartitions);
    this.#estimate = joinedEstimate(left.estimate, right.estimate);
    const isOnIndexes = inputs.every(({ schema }, side) => isDeepStrictEqual(indexNames(schema), spec.keys[side]));
    const [a, b] = [left.divisions, right.divisions];
    this.#divisions = isOnIndexes && a && b && areSame(a, b) ? a : undefined;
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

  override get estimate(): Estimate | undefined {
    return this.#estimate;
  }

  override describe(): string {
    return specText(this.spec) + (this.#divisions ? " by divisions" : this.isOrdered ? " in order" : "");
  }

  override get token(): string {
    return JSON.stringify([this.spec, this.isOrdered]);
  }

  /** A side that may be filled in with missing values can be filtered only by a key, along with the leading side. */
  override passesFilter(name: string, input: number): string | undefined {
    const { how, fields } = this.spec;
    const field = fields.find((each) => each.name === name);
    if (!field || how === "outer") return undefined;
    const isSafe = !keepsUnmatched(how, 1 - input) || field.from[leadingSide(how)] !== undefined;
    return isSafe ? field.from[input] : undefined;
  }

  override keepsEveryValue(input: number): boolean {
    return this.spec.how === ["left", "right"][input];
  }

  override inOrder(): Join {
    return new Join(this.inputs, this.spec, true);
  }

  withInputs(inputs: readonly FrameExpr[]): Join {
    return new Join(inputs, this.spec, this.isOrdered);
  }

  override needs(wanted: ReadonlySet<string>, input: number): string[] {
    return namesRead(narrowSpec(this.spec, wanted), input);
  }

  override narrowed(inputs: readonly FrameExpr[], wanted: ReadonlySet<string>): Join {
    return new Join(inputs, narrowSpec(this.spec, wanted), this.isOrdered);
  }

  lower(inputs: readonly Layer[], stage: Stage): Eventually<Layer> {
    const { npartitions, isOrdered } = this;
    const estimates = this.inputs.map(({ estimate }) => estimate && estimate.bytes + ROW_OVERHEAD * estimate.rows);
    const lowering = new JoinLowering({ join: this.#join, npartitions, isOrdered, estimates }, inputs, stage);
    if (!this.#divisions) return eventually(lowering.bySize());
    return eventually(lowering.aligned(sliceColumn(this.#divisions, 1, npartitions)));
  }
}

function areSame(a: Column, b: Column): boolean {
  return typeName(a.type) === typeName(b.type) && isDeepStrictEqual(sortKeysOf(a), sortKeysOf(b));
}

/** Most joins look each row of the longer side up in the other. */
function joinedEstimate(left: Estimate | undefined, right: Estimate | undefined): Estimate | undefined {
  if (!left || !right) return undefined;
  const rows = Math.max(left.rows, right.rows);
  return { rows, bytes: rows * (left.bytes / Math.max(left.rows, 1) + right.bytes / Math.max(right.rows, 1)) };
}
