import { DaskError } from "../../../base/errors.ts";
import { eventually, type Eventually, type Steps, wait } from "../../../base/eventually.ts";
import { decimalTypeOf, scaleOf, spanning } from "../../../compute/convert/decimal-column.ts";
import { concatBatches } from "../../../compute/select/concat.ts";
import type { AsofRule } from "../../../compute/sort/sorted-keys.ts";
import type { Layer } from "../../../graph/layer.ts";
import { hold } from "../../../plan/hold.ts";
import type { Stage } from "../../../plan/stage.ts";
import { WIDEST_DECIMAL } from "../../../values/arrow-types.ts";
import type { Batch } from "../../../values/column.ts";
import { type Unscaled, unscaledOf } from "../../../values/decimal.ts";
import { isFloat, isNumericType } from "../../../values/numeric-types.ts";
import { nanosPerTick } from "../../../values/time.ts";
import { type DataType, isTimeType, type Schema, typeName } from "../../../values/types.ts";
import { bindColumn } from "../../expr/bind.ts";
import { FrameExpr } from "../../plan/frame-expr.ts";
import { offsetsOf } from "../../plan/positions.ts";
import { partitionEnds } from "../partition-ends.ts";
import { backInOrder, type Keyed, numbered } from "../shuffle/numbered.ts";
import { evenStarts, overShufflePartitions } from "../shuffle/shuffle-partitions.ts";
import { shufflePartitionsEach } from "../shuffle/sizes.ts";
import type { SortSpec } from "../sort/ranges.ts";
import { sortLayer } from "../sort/sort-layers.ts";
import { inOrderLayer } from "./asof-in-order.ts";
import type { AsofPlan } from "./asof-join.ts";
import { ASOF_BROADCAST, ASOF_RANGE } from "./asof-operations.ts";
import { broadcast, type HeldSide, holdSide, isSmall } from "./broadcast.ts";
import { ifInOrder } from "./key-extents.ts";
import { BoundJoin, type JoinSpec, LEFT, namesRead, narrowSpec, outputsOf, RIGHT, specText } from "./spec.ts";

/** Gives each left row the right row whose first key is nearest to its own, among those whose other keys are equal. */
export class Asof extends FrameExpr {
  readonly name = "merge-asof";
  readonly schema: Schema;
  readonly #join: BoundJoin;
  readonly #tolerance: AsofRule["tolerance"];

  /** @param rule Its tolerance is a bigint of nanoseconds for times, and otherwise a number. */
  constructor(
    inputs: readonly FrameExpr[],
    readonly spec: JoinSpec,
    readonly rule: AsofRule,
  ) {
    super(inputs);
    this.#join = new BoundJoin(spec, [inputs[LEFT].schema, inputs[RIGHT].schema]);
    this.schema = this.#join.schema;
    const [[type], [shared]] = [this.#join.keyTypes, this.#join.keySources];
    if (type.kind === "unknown" || type.kind === "null") return;
    const given = inputs.map(({ schema }, side) => bindColumn(spec.keys[side][0], schema).type);
    checkNearKey(type, shared.type, given);
    this.#tolerance = inUnitsOf(type, rule.tolerance);
  }

  override describe(): string {
    const { direction, allowExactMatches, tolerance } = this.rule;
    const limit = tolerance === undefined ? "" : ` within ${tolerance}`;
    return `${specText(this.spec)} ${allowExactMatches ? "" : "strictly "}${direction}${limit}`;
  }

  override get token(): string {
    return `${JSON.stringify(this.spec)} ${this.describe()}`;
  }

  override keepsEveryValue(input: number): boolean {
    return input === LEFT;
  }

  override passesFilter(name: string, input: number): string | undefined {
    return input === LEFT ? this.spec.fields.find((field) => field.name === name)?.from[LEFT] : undefined;
  }

  override passesLimit(input: number): boolean {
    return input === LEFT;
  }

  /** The right side's order decides among its equal keys. */
  override needsOrder(input: number, isWanted: boolean): boolean {
    return isWanted || input === RIGHT;
  }

  withInputs(inputs: readonly FrameExpr[]): Asof {
    return new Asof(inputs, this.spec, this.rule);
  }

  override needs(wanted: ReadonlySet<string>, input: number): string[] {
    return namesRead(narrowSpec(this.spec, wanted), input);
  }

  override narrowed(inputs: readonly FrameExpr[], wanted: ReadonlySet<string>): Asof {
    return new Asof(inputs, narrowSpec(this.spec, wanted), this.rule);
  }

  lower(inputs: readonly Layer[], stage: Stage): Eventually<Layer> {
    return eventually(this.#lower(this.#join.sides(inputs, 0), stage));
  }

  *#lower([probe, right]: readonly Keyed[], stage: Stage): Steps<Layer> {
    const plan: AsofPlan = {
      ...this.rule,
      tolerance: this.#tolerance,
      probeKeys: probe.keys,
      buildKeys: right.keys,
      buildTypes: right.types,
      outputs: outputsOf(this.#join.sources, RIGHT),
    };
    const held = stage.isDraft ? undefined : yield* wait(holdSide(right, stage));
    if (!held || isSmall(held.estimatedBytes))
      return yield* broadcast(this.name, ASOF_BROADCAST, plan, { probe, build: held ?? right }, stage);
    const rightInOrder = right.keys.length === 1 && (yield* ifInOrder(held, stage));
    if (!rightInOrder) return yield* this.#byRanges(plan, numbered(probe), held, stage);
    const left = yield* wait(holdSide(probe, stage));
    const leftInOrder = yield* ifInOrder(left, stage);
    const layer = leftInOrder && inOrderLayer(this.name, plan, leftInOrder, rightInOrder);
    return layer ?? (yield* this.#byRanges(plan, numbered(left), held, stage));
  }

  /** Cuts both sides at the same keys, joins range by range, and puts the left rows back in order. */
  *#byRanges(plan: AsofPlan, probe: Keyed, build: HeldSide, stage: Stage): Steps<Layer> {
    const size = shufflePartitionsEach(build.estimatedBytes, 1);
    const { layer, borders } = yield* wait(sortLayer(build.layer, byGroupThenTime(build), size, stage));
    const right = yield* wait(hold(layer, stage));
    const left = yield* wait(sortLayer(probe.layer, byGroupThenTime(probe), borders, stage));
    const ends = (yield* wait(partitionEnds(right, { columns: [...build.types.keys()] }, stage))) as Batch[];

    const outputs = [...plan.outputs, { type: probe.types.at(-1) as DataType, probe: probe.types.length - 1 }];
    const joined = overShufflePartitions({
      name: this.name,
      operation: ASOF_RANGE,
      params: {
        ...plan,
        outputs,
        ends: concatBatches(
          ends.filter(({ length }) => length > 0),
          build.types,
        ),
        endStarts: offsetsOf(ends.map(({ length }) => length)),
      },
      sides: [left.layer, right],
      starts: evenStarts(size, size),
      workers: stage.workers,
    });
    const types = outputs.map((output) => output.type);
    return yield* wait(backInOrder({ layer: joined, types }, plan.outputs.length, this.npartitions, stage));
  }
}

function byGroupThenTime({ types, keys: [near, ...equal] }: Keyed): SortSpec {
  return { types, keys: [...equal, near], ascending: [] };
}

/** Distances are exact only in a type that holds every value of both sides. */
function checkNearKey(type: DataType, shared: DataType, given: readonly DataType[]): void {
  if (!isTimeType(type) && !isNumericType(type.kind) && type.kind !== "decimal") {
    throw new DaskError(`mergeAsof needs numbers or times as its key, not ${typeName(type)}. Give other keys as by.`);
  }
  const digits = type.kind === "decimal" ? spanning(given.flatMap((each) => decimalTypeOf(each) ?? []))[0] : 0;
  if (type.kind === shared.kind && digits <= WIDEST_DECIMAL) return;
  throw new DaskError("No type holds both keys of mergeAsof exactly. Convert them to one type with astype.");
}

function inUnitsOf(type: DataType, tolerance: AsofRule["tolerance"]): AsofRule["tolerance"] {
  if (tolerance === undefined) return undefined;
  if (isTimeType(type) !== (typeof tolerance === "bigint")) {
    const wanted = isTimeType(type) ? 'a duration such as "2s"' : "a number";
    throw new DaskError(`The key is ${typeName(type)}, so tolerance must be ${wanted}.`);
  }
  if (typeof tolerance === "bigint") return tolerance / nanosPerTick(type);
  if (isFloat(type.kind) || tolerance === Infinity) return tolerance;
  const [digits, scale] = unscaledOf(tolerance) as Unscaled;
  return (digits * 10n ** BigInt(scaleOf(type))) / 10n ** BigInt(scale);
}
