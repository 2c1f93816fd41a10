// Takes what a function returns for many rows (a frame or series, records, lists by column, one record, or plain
// values) as batches. Their schema is declared, or learned as a `ResultType` is.
import { DaskError, quote } from "../../../base/errors.ts";
import type { Eventually } from "../../../base/eventually.ts";
import { describeOpaque, Opaque } from "../../../base/opaque.ts";
import { columnFromList } from "../../../compute/convert/from-values.ts";
import { fieldType, inferType, UNKNOWN } from "../../../compute/convert/infer.ts";
import { listsOfRecords } from "../../../compute/convert/records.ts";
import { columnToList, type Row } from "../../../compute/convert/to-values.ts";
import { markNaNsMissing } from "../../../compute/select/validity.ts";
import type { Layer } from "../../../graph/layer.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Batch, Column } from "../../../values/column.ts";
import { type DataType, type Field, type Schema, typeName } from "../../../values/types.ts";
import { type CastTarget, castTargetType } from "../../expr/functions.ts";
import { fieldIndex, makeSchema, UNKNOWN_SCHEMA, UNNAMED } from "../../plan/schema.ts";
import { checkResults, type Expectation, lowerFunction, ResultType, typeSoFar } from "./result-type.ts";

export interface SchemaOptions {
  /** The type of each column of the function's results. Unless given, the columns are unknown until computed. */
  readonly schema?: Readonly<Record<string, CastTarget>>;
}

/** A computed frame or series. */
export interface Table {
  readonly schema: Schema;
  readonly batches: readonly Batch[];
}

/** What a task needs to take a function's result. */
export interface Taking {
  /** Absent while the columns are unknown. */
  readonly schema: Schema | undefined;
  /** Absent if they were declared. */
  readonly expected: Expectation | undefined;
  /** Fields that are left out of every result. */
  readonly ignored: readonly string[];
}

/** The column of a result that is plain values. */
const VALUE = "value";

/** The schema of a function's results. Nodes that stand for one another share it. */
export class ReturnedSchema {
  readonly guess: ResultType | undefined;
  readonly #declared: Schema | undefined;

  constructor(
    declared?: SchemaOptions["schema"],
    private readonly ignored: readonly string[] = [],
  ) {
    if (declared !== undefined && !isRecord(declared)) {
      throw new DaskError('schema takes a type for each column, as in { total: "float64" }.');
    }
    const fields = Object.entries(declared ?? {}).map(([name, type]) => ({ name, type: castTargetType(type) }));
    this.#declared =
      declared &&
      makeSchema(
        fields.filter(({ name }) => !ignored.includes(name)),
        0,
      );
    this.guess = declared ? undefined : new ResultType();
  }

  /** What is known now. */
  get schema(): Schema {
    const type = this.guess?.type;
    if (!type || type.kind === "unknown") return this.#declared ?? UNKNOWN_SCHEMA;
    const [index, columns] = type.kind === "struct" ? type.fields.map((part) => fieldsOf(part.type)) : [[], []];
    return makeSchema([...index, ...columns], index.length);
  }

  /** @param make Gives the layer whose tasks call `takeReturned`. */
  lower(stage: Stage, make: (taking: Taking) => Layer): Eventually<Layer> {
    const schema = this.schema === UNKNOWN_SCHEMA ? undefined : this.schema;
    return lowerFunction(this.guess, stage, (expected) => make({ schema, expected, ignored: this.ignored }));
  }
}

const fieldsOf = (type: DataType): readonly Field[] => (type.kind === "struct" ? type.fields : []);

/** A schema as a type, so that it widens as types do. */
function typeOfSchema(fields: readonly Field[], indexLevels: number): DataType {
  const part = (name: string, own: readonly Field[]): Field => ({ name, type: { kind: "struct", fields: own } });
  return {
    kind: "struct",
    fields: [part("index", fields.slice(0, indexLevels)), part("columns", fields.slice(indexLevels))],
  };
}

interface Rows {
  readonly length: number;
  /** In the order of the fields. */
  readonly columns: readonly (Column | readonly unknown[])[];
}

export function isTable(value: unknown): value is Table {
  return (
    typeof value === "object" &&
    value !== null &&
    "batches" in value &&
    "index" in value &&
    !Object.hasOwn(value, "index")
  );
}

function isRecord(value: unknown): value is Row {
  return (
    typeof value === "object" &&
    !(value instanceof Opaque) &&
    Object.prototype.toString.call(value) === "[object Object]"
  );
}

const isList = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || ArrayBuffer.isView(value);

export function takeReturned(value: unknown, { schema, expected, ignored }: Taking): Batch[] {
  const { fields, indexLevels, parts } = isTable(value)
    ? { ...value.schema, parts: value.batches }
    : fromValues(value, fieldType(typeSoFar(expected), "columns"));
  const isKept = ({ name }: Field): boolean => !ignored.includes(name);
  const kept = fields.filter(isKept).map(({ name, type }) => ({ name, type }));
  const levels = fields.slice(0, indexLevels).filter(isKept).length;
  if (expected) checkResults(expected, fields.length > 0 ? typeOfSchema(kept, levels) : UNKNOWN);
  if (!schema) return [];
  const stray = !expected && kept.slice(levels).find(({ name }) => fieldIndex(schema, name) === undefined);
  if (stray) throw new DaskError(`The function gave a column ${quote(stray.name)} that its schema option lacks.`);
  const positions = new Map(fields.map(({ name }, at) => [name, at]));
  return parts
    .filter(({ length }) => length > 0)
    .map(({ length, columns }) => ({
      length,
      columns: schema.fields.map((field) =>
        conformed(columns[positions.get(field.name) ?? -1] ?? new Array(length).fill(null), field),
      ),
    }));
}

function conformed(source: Column | readonly unknown[], { name, type }: Field): Column {
  if ("type" in source && typeName(source.type) === typeName(type)) return source;
  return inColumn(name, () => columnFromList("type" in source ? columnToList(source) : source, type));
}

function inColumn<T>(name: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof DaskError)) throw error;
    throw new DaskError(
      `In ${name === UNNAMED ? "the index" : `column ${quote(name)}`} of a function's result: ${error.message}`,
    );
  }
}

/** @param seen The columns of earlier results, as a struct. */
function fromValues(value: unknown, seen: DataType): Schema & { readonly parts: readonly Rows[] } {
  if (isRecord(value) && Object.values(value).every((list) => list instanceof Float64Array)) return fromFloats(value);
  const lists = listsOf(value);
  const columns = [...lists.values()];
  const fields = [...lists].map(([name, list], at) => ({
    name,
    type: inColumn(name, () => inferType(list, "float64", fieldType(seen, name, at))),
  }));
  return { fields, indexLevels: 0, parts: [rowsOf(columns)] };
}

/** These need no conversion. */
function fromFloats(lists: Row): Schema & { readonly parts: readonly Rows[] } {
  const type: DataType = { kind: "float64" };
  const arrays = Object.values(lists) as Float64Array[];
  const columns = arrays.map((values) => markNaNsMissing({ type, length: values.length, values }));
  return { fields: Object.keys(lists).map((name) => ({ name, type })), indexLevels: 0, parts: [rowsOf(columns)] };
}

function rowsOf(columns: Rows["columns"]): Rows {
  const length = columns[0]?.length ?? 0;
  if (columns.some((list) => list.length !== length)) throw new DaskError("The function's columns differ in length.");
  return { length, columns };
}

function listsOf(value: unknown): Map<string, readonly unknown[]> {
  if (value === null || value === undefined) return new Map();
  if (value instanceof Opaque) {
    throw new DaskError(`The function returned ${describeOpaque(value)}. Return a computed frame, records or columns.`);
  }
  if (isRecord(value) && Object.values(value).every(isList)) {
    return new Map(Object.entries(value).map(([name, list]) => [name, Array.from(list as ArrayLike<unknown>)]));
  }
  const items = Array.isArray(value) ? (value as unknown[]) : isList(value) ? Array.from(value) : [value];
  for (const item of items) if (!isRecord(item)) return new Map([[VALUE, items]]);
  return listsOfRecords(items as Row[]);
}
