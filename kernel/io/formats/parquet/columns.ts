// Works out the columns of one file from its footer.
import { DaskError, quote } from "../../../base/errors.ts";
import { formatCount } from "../../../base/sizes.ts";
import { type ArrowField, columnType, declaredType } from "../../../values/arrow-types.ts";
import type { DataType, TimeUnit } from "../../../values/types.ts";
import { Engine } from "./engine.ts";
import { takeFields } from "./ffi.ts";
import { encodeFooter, metadataValue } from "./footer.ts";
import { CONVERTED, type Element, type Footer, isLeaf, MAGIC, PHYSICAL } from "./format.ts";

export interface StoredColumn {
  readonly name: string;
  readonly type: DataType;
  /** Whether it is text that was declared as an ordered category. Only its pages tell the order. */
  readonly isOrdered: boolean;
  /** Its subtree of the file's schema. */
  readonly elements: readonly Element[];
  /** Which of a row group's chunks are its leaves. */
  readonly firstLeaf: number;
  readonly leaves: number;
}

export type Int96Unit = Extract<TimeUnit, "ns" | "us">;

const DEEPEST_NESTING = 100;
/** The fields of nested columns count too. */
const MOST_COLUMNS = 100_000;

export function storedColumns(footer: Footer, int96Unit: Int96Unit): StoredColumn[] {
  if (footer.schema.length - 1 > MOST_COLUMNS) {
    throw new DaskError(`It has more than the limit of ${formatCount(MOST_COLUMNS)} columns.`);
  }
  const [root, ...elements] = Array.from(footer.schema, readable);
  const subtrees = splitSubtrees(elements);
  using engine = new Engine();
  const types = plainTypes(engine, root, subtrees, int96Unit);
  const hints = arrowHints(engine, metadataValue(footer, "ARROW:schema"));

  const names = new Set<string>();
  let nextLeaf = 0;
  return subtrees.map((subtree, i) => {
    const { name } = subtree[0];
    if (names.has(name)) throw new DaskError(`It has two columns named ${quote(name)}.`);
    names.add(name);
    const leaves = subtree.filter(isLeaf).length;
    const type = declaredType(withHint(types[i], hints.get(name)), hints.get(name));
    nextLeaf += leaves;
    const isOrdered = type.kind === "string" && hints.get(name)?.isOrdered === true;
    return { name, type, isOrdered, elements: subtree, firstLeaf: nextLeaf - leaves, leaves };
  });
}

/** The types that Parquet's own schema gives. A wide file has few kinds of column, so the library sees each once. */
function plainTypes(engine: Engine, root: Element, subtrees: readonly Element[][], int96Unit: Int96Unit): DataType[] {
  if (root.children !== subtrees.length && subtrees.length > 0) throw new Error("its schema is not one tree");
  const kinds = subtrees.map((subtree) => JSON.stringify(subtree.length === 1 ? { ...subtree[0], name: "" } : subtree));
  const examples = new Map(kinds.map((kind, at) => [kind, subtrees[at]]));
  const elements = [...examples.values()].flat().map((element) => withInt96As(int96Unit, element));
  const footer = encodeFooter({ schema: [{ ...root, children: examples.size }, ...elements], rowGroups: [] });
  const fields = engine.call((library) =>
    takeFields(library.readSchema(Buffer.concat([MAGIC, footer])), engine.memory),
  );
  if (fields.length !== examples.size) throw new DaskError("It has a group of columns with no column in it.");
  const types = new Map(Array.from(examples.keys(), (kind, at) => [kind, columnType(fields[at])]));
  return kinds.map((kind) => types.get(kind) as DataType);
}

export function splitSubtrees(elements: readonly Element[]): Element[][] {
  const subtrees: Element[][] = [];
  /** How many children each open group still awaits. */
  const awaited: number[] = [];
  for (const element of elements) {
    if (awaited.length === 0) subtrees.push([]);
    else awaited[awaited.length - 1]--;
    subtrees[subtrees.length - 1].push(element);
    awaited.push(element.children ?? 0);
    if (awaited.length > DEEPEST_NESTING) throw new DaskError(`It nests deeper than ${DEEPEST_NESTING} levels.`);
    while (awaited.at(-1) === 0) awaited.pop();
  }
  return subtrees;
}

/** Makes enumerations text, and drops the annotations that frames have no type for. */
function readable(element: Element): Element {
  const { converted, logical } = element;
  if (converted === CONVERTED.enum || logical?.enum)
    return { ...element, converted: CONVERTED.utf8, logical: undefined };
  if (converted === CONVERTED.interval) return { ...element, converted: undefined, logical: undefined };
  return logical && Object.keys(logical).length === 0 ? { ...element, logical: undefined } : element;
}

function withInt96As(unit: Int96Unit, element: Element): Element {
  if (element.type !== PHYSICAL.int96) return element;
  const timestamp = { isUtc: false, unit: unit === "ns" ? { nanos: {} } : { micros: {} } };
  return { ...element, type: PHYSICAL.int64, logical: { timestamp } };
}

/** Arrow's writers leave their own schema in the footer, for what Parquet cannot say. */
function arrowHints(engine: Engine, encoded: string | undefined): Map<string, ArrowField> {
  if (encoded === undefined) return new Map();
  const fields = engine.call(({ Table }) => {
    using table = Table.fromIPCStream(Buffer.from(encoded, "base64"));
    return takeFields(table.schema, engine.memory);
  });
  return new Map(fields.map((field) => [field.name, field]));
}

/** Restores time zones, and the times that were stored as bare integers. */
function withHint(type: DataType, field: ArrowField | undefined): DataType {
  const hint = field?.dictionary ?? field;
  if (!hint) return type;
  switch (type.kind) {
    case "list":
      return { ...type, item: withHint(type.item, hint.children[0]) };
    case "struct":
      return { ...type, fields: type.fields.map((f, i) => ({ ...f, type: withHint(f.type, hint.children[i]) })) };
    case "timestamp": {
      const hinted = columnType(hint);
      return hinted.kind === "timestamp" ? { ...type, zone: hinted.zone ?? type.zone } : type;
    }
    case "int32":
    case "int64":
      if (hint.format === "tdm") return { kind: "timestamp", unit: "ms", zone: null };
      return /^t[stD]/.test(hint.format) ? columnType(hint) : type;
    default:
      return type;
  }
}
