// The note in a footer by which pandas knows which columns are the index.
import { indexNames, UNNAMED } from "../../frame/plan/schema.ts";
import type { DataType, Schema } from "../../values/types.ts";

export interface Range {
  readonly start: number;
  readonly step: number;
}

export interface IndexLevel {
  /** What the file calls it. */
  readonly storedName: string;
  /** What the frame calls it. */
  readonly name: string;
  /** pandas stores evenly spaced integers as a rule, not as a column. */
  readonly range?: Range;
}

interface Note {
  index_columns?: (string | (Range & { name: Label; stop: number }))[];
  columns?: { name: Label; field_name?: string }[];
}

type Label = string | number | null;

/** What pandas stores an unnamed index under. */
export const FIRST_LEVEL = "__index_level_0__";

const ANONYMOUS = /^(|__index_level_\d+__|__null_dask_index__)$/;

/** Programs that rewrite a file often leave the note as it was, so whatever no longer fits the file is ignored. */
export function storedIndex(note: string | undefined, columns: ReadonlySet<string>, rows: number): IndexLevel[] {
  const { index_columns: levels = [], columns: labels = [] } = parseNote(note ?? "{}");
  // No two fields of a frame may have one name, so a level falls back on the name that it is stored under.
  const nameOf = (label: string, storedName: string): string => {
    if (ANONYMOUS.test(label)) return levels.length === 1 ? UNNAMED : storedName;
    return columns.has(label) ? storedName : label;
  };
  return levels.flatMap((level): IndexLevel[] => {
    if (typeof level === "string") {
      const label = String(labels.find((column) => column.field_name === level)?.name ?? level);
      return columns.has(level) ? [{ storedName: level, name: nameOf(label, level) }] : [];
    }
    const { start, stop, step } = level;
    if (Math.max(0, Math.ceil((stop - start) / step)) !== rows) return [];
    const label = String(level.name ?? "");
    const storedName = label === "" || columns.has(label) ? FIRST_LEVEL : label;
    return [{ storedName, name: nameOf(label, storedName), range: { start, step } }];
  });
}

/** Python writes NaN and Infinity into JSON, as in a frame's `attrs`. */
function parseNote(note: string): Note {
  const tokens = /("(?:[^"\\]|\\.)*")|NaN|-?Infinity/g;
  return JSON.parse(note.replace(tokens, (_, text?: string) => text ?? "null")) as Note;
}

/** Whether the level only counts rows, as pandas does when it has no index. */
export function isRowCount({ name, range }: IndexLevel): boolean {
  return name === UNNAMED && range?.start === 0 && range.step === 1;
}

export function pandasNote(schema: Schema): string {
  const columns = schema.fields.map(({ name, type }, at) => ({
    name: name === FIRST_LEVEL && at < schema.indexLevels ? null : name,
    field_name: name,
    ...pandasType(type),
  }));
  return JSON.stringify({ index_columns: indexNames(schema), column_indexes: [], columns });
}

/** pandas takes most types from the columns themselves. */
function pandasType(type: DataType): { pandas_type: string; numpy_type: string; metadata: object | null } {
  if (type.kind === "timestamp" && type.zone !== null) {
    return { pandas_type: "datetimetz", numpy_type: `datetime64[${type.unit}]`, metadata: { timezone: type.zone } };
  }
  return { pandas_type: "object", numpy_type: "object", metadata: null };
}
