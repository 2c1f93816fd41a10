import { DaskError, quote } from "../../base/errors.ts";
import { UNKNOWN } from "../../compute/convert/infer.ts";
import { widerType } from "../../compute/convert/wider-type.ts";
import { type Layer, type Read, taskLayer } from "../../graph/layer.ts";
import { CONCATENATE } from "../../graph/task-runs.ts";
import type { Column } from "../../values/column.ts";
import { isNumericType } from "../../values/numeric-types.ts";
import { type DataType, type Field, isSameType, NULL, type Schema, typeName } from "../../values/types.ts";
import { type Bound, castTo, field } from "../expr/bound.ts";
import { byKernel, isNumeric } from "../expr/build.ts";
import { castExactly } from "../expr/numbers.ts";
import { isTime, ticksIn } from "../expr/time/ticks.ts";
import { FrameExpr } from "./frame-expr.ts";
import { chainDivisions } from "./index/labels.ts";
import { PROJECT } from "./project.ts";
import { fieldIndex, fieldNames, indexNames, makeSchema, UNNAMED } from "./schema.ts";
import type { Estimate } from "./source.ts";

/** A frame that grows in a loop would otherwise list every partition again at each step. */
const MOST_LISTED = 1000;

/** One frame after another. A column that a frame lacks is missing there. */
export function concatRows(frames: readonly FrameExpr[]): FrameExpr {
  const filled = frames.filter(({ lengths }) => !lengths?.every((length) => length === 0));
  const inputs = filled.length > 0 ? filled : frames;
  const indexes = inputs.map(({ schema }) => indexNames(schema));
  const isShared = indexes.every((names) => JSON.stringify(names) === JSON.stringify(indexes[0]));
  if (!isShared && indexes.flat().some((name) => name !== UNNAMED)) {
    throw new DaskError(
      "The frames have different indexes, so they cannot be concatenated. Call resetIndex() on each.",
    );
  }
  const names = new Set(isShared ? indexes[0] : []);
  const indexLevels = names.size;
  for (const { fields, indexLevels: skipped } of new Set(frames.map(({ schema }) => schema))) {
    for (let at = skipped; at < fields.length; at++) names.add(fields[at].name);
  }
  return new Concat(inputs, [...names], indexLevels);
}

export class Concat extends FrameExpr {
  readonly name = "concat";
  readonly schema: Schema;
  readonly #npartitions: number;
  readonly #lengths: readonly number[] | undefined;
  readonly #divisions: Column | undefined;
  /** The fields that some input lacks, or has with another type. */
  readonly #uneven = new Set<string>();

  constructor(inputs: readonly FrameExpr[], names: readonly string[], indexLevels: number) {
    super(inputs);
    const schemas = [...new Set(inputs.map(({ schema }) => schema))];
    this.schema = makeSchema(
      names.map((name, at) => this.#commonField(name, at, schemas)),
      indexLevels,
    );
    this.#npartitions = inputs.reduce((total, input) => total + input.npartitions, 0);
    const isListed = this.#npartitions <= MOST_LISTED;
    if (isListed && inputs.every(({ lengths }) => lengths))
      this.#lengths = inputs.flatMap(({ lengths }) => lengths ?? []);
    if (isListed && indexLevels === 1 && !this.#uneven.has(names[0])) {
      this.#divisions = chainDivisions(inputs.map(({ divisions }) => divisions));
    }
  }

  #commonField(name: string, likelyAt: number, schemas: readonly Schema[]): Field {
    let common: Field | undefined;
    for (const schema of schemas) {
      const own = fieldOf(schema, name, likelyAt);
      if (own && (!common || isSameType(own.type, common.type))) {
        if (!common?.guessed) common = own;
        continue;
      }
      this.#uneven.add(name);
      if (own && common) common = { name, type: commonType(common, own), guessed: common.guessed || own.guessed };
    }
    return common ?? { name, type: NULL };
  }

  override get npartitions(): number {
    return this.#npartitions;
  }

  override get lengths(): readonly number[] | undefined {
    return this.#lengths;
  }

  override get isSorted(): boolean {
    return this.#divisions !== undefined;
  }

  override get divisions(): Column | undefined {
    return this.#divisions;
  }

  protected override estimateSize(): Estimate | undefined {
    return this.inputs
      .map(({ estimate }) => estimate)
      .reduce((a, b) => a && b && { rows: a.rows + b.rows, bytes: a.bytes + b.bytes });
  }

  /** Whether every input has every field, with its final type. */
  get isEven(): boolean {
    return this.#uneven.size === 0;
  }

  override get token(): string {
    return JSON.stringify([this.schema.indexLevels, fieldNames(this.schema)]);
  }

  override passesFilter(name: string): string | undefined {
    return this.#uneven.has(name) ? undefined : name;
  }

  withInputs(inputs: readonly FrameExpr[]): Concat {
    return new Concat(inputs, fieldNames(this.schema), this.schema.indexLevels);
  }

  override needs(wanted: ReadonlySet<string>, input: number): string[] {
    const { schema } = this.inputs[input];
    return [...wanted].filter((name) => !this.#uneven.has(name) || fieldIndex(schema, name) !== undefined);
  }

  override narrowed(inputs: readonly FrameExpr[], wanted: ReadonlySet<string>): Concat {
    const isWanted = (name: string): boolean => wanted.has(name);
    return new Concat(
      inputs,
      fieldNames(this.schema).filter(isWanted),
      indexNames(this.schema).filter(isWanted).length,
    );
  }

  lower(layers: readonly Layer[]): Layer {
    const inputs = layers.map((layer, at) => this.#conformed(layer, this.inputs[at].schema));
    const all = inputs.flatMap(({ size }, input) =>
      Array.from({ length: size }, (_, index): Read => ({ input, index })),
    );
    const reads = (at: number): Read[] => [all[at]];
    return taskLayer({ name: this.name, size: all.length, inputs, reads, operation: CONCATENATE, params: undefined });
  }

  #conformed(layer: Layer, schema: Schema): Layer {
    const params = this.schema.fields.map(({ name, type }): Bound => {
      const at = fieldIndex(schema, name);
      return at === undefined
        ? { kind: "literal", type, value: null }
        : widened(field(at, schema.fields[at].type), type);
    });
    const isSame = (bound: Bound, at: number): boolean => bound.kind === "field" && bound.index === at;
    if (params.length === schema.fields.length && params.every(isSame)) return layer;
    return taskLayer({ name: "conform", size: layer.size, inputs: [layer], operation: PROJECT, params });
  }
}

/** Most frames have their columns in the same order, and then need no table of names. */
function fieldOf(schema: Schema, name: string, likelyAt: number): Field | undefined {
  return schema.fields[schema.fields[likelyAt]?.name === name ? likelyAt : (fieldIndex(schema, name) ?? -1)];
}

function commonType({ name, type: a }: Field, { type: b }: Field): DataType {
  const type = a.kind === "unknown" || b.kind === "unknown" ? UNKNOWN : widerType(a, b);
  if (type) return type;
  throw new DaskError(
    `The column ${quote(name)} is ${typeName(a)} in one frame and ${typeName(b)} in another. Give it one type with astype.`,
  );
}

function widened(bound: Bound, type: DataType): Bound {
  if (isSameType(bound.type, type)) return bound;
  if (isTime(bound)) return castTo(type, ticksIn(bound, type));
  return isNumeric(bound) && isNumericType(type.kind)
    ? castExactly(type, bound)
    : byKernel("conform", type, [bound], bound.type);
}
