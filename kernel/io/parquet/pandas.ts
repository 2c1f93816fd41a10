// The note in a footer by which pandas knows which columns are the index.
import type { DataType, Schema } from "../../values/types.ts";

export interface Range {
  readonly start: number;
  readonly step: number;
}

export interface IndexLevel {
  /** What the file calls it. */
  readonly storedName: string;
  /** It is empty if the level has none. */
  readonly name: string;
  /** pandas stores evenly spaced integers as a rule, not as a column. */
  readonly range?: Range;
}

interface Note {
  index_columns?: (string | (Range & { name: Label; stop: number }))[];
  columns?: { name: Label; field_name?: string }[];
}

type Label = string | number | null;

const anonymous = (level: number): string => `__index_level_${level}__`;

/** Programs that rewrite a file often leave the note as it was, so whatever no longer fits the file is ignored. */
export function storedIndex(note: string | undefined, columns: ReadonlySet<string>, rows: number): IndexLevel[] {
  const { index_columns: levels = [], columns: labels = [] } = parseNote(note ?? "{}");
  return levels.flatMap((level): IndexLevel[] => {
    if (typeof level === "string") {
      const label = labels.find((column) => column.field_name === level)?.name ?? level;
      const name = /^__(index_level_\d+|null_dask_index)__$/.test(String(label)) ? "" : String(label);
      return columns.has(level) ? [{ storedName: level, name }] : [];
    }
    const { start, stop, step } = level;
    if (Math.max(0, Math.ceil((stop - start) / step)) !== rows) return [];
    const name = String(level.name ?? "");
    return [{ storedName: name === "" || columns.has(name) ? anonymous(0) : name, name, range: { start, step } }];
  });
}

/** Python writes NaN and Infinity into JSON, as in a frame's `attrs`. */
function parseNote(note: string): Note {
  const tokens = /("(?:[^"\\]|\\.)*")|NaN|-?Infinity/g;
  return JSON.parse(note.replace(tokens, (_, text?: string) => text ?? "null")) as Note;
}

/** Whether the level only counts rows, as pandas does when it has no index. */
export function isRowCount({ name, range }: IndexLevel): boolean {
  return name === "" && range?.start === 0 && range.step === 1;
}

/** The names that a schema's fields have in a file, where no two may be the same. */
export function storedNames({ fields, indexLevels }: Schema): string[] {
  const names = fields.map((field) => field.name);
  return names.map((name, i) =>
    i < indexLevels && (name === "" || names.includes(name, i + 1)) ? anonymous(i) : name,
  );
}

export function pandasNote(schema: Schema): string {
  const stored = storedNames(schema);
  const columns = schema.fields.map(({ name, type }, i) => ({
    name: i < schema.indexLevels && name === "" ? null : name,
    field_name: stored[i],
    ...pandasType(type),
  }));
  return JSON.stringify({ index_columns: stored.slice(0, schema.indexLevels), column_indexes: [], columns });
}

/** pandas takes most types from the columns themselves. */
function pandasType(type: DataType): { pandas_type: string; numpy_type: string; metadata: object | null } {
  if (type.kind === "timestamp" && type.zone !== null) {
    return { pandas_type: "datetimetz", numpy_type: `datetime64[${type.unit}]`, metadata: { timezone: type.zone } };
  }
  return { pandas_type: "object", numpy_type: "object", metadata: null };
}
