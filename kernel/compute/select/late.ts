// Late materialization. A filter or join passes row numbers on, and a column is gathered only when something reads it.
import type { Allocate } from "../../values/allocate.ts";
import type { Batch, Column } from "../../values/column.ts";
import { pickInt32s } from "./rows.ts";
import { take } from "./take.ts";

type Selection = () => Int32Array;

/** The columns that have not been read yet. */
const pending = new WeakMap<Column, readonly [source: Column, Selection]>();

/**
 * Like `takeRows`, but the result is valid only for as long as the batch, `rows` and the memory of `allocate` all are.
 * Rows of columns that are still pending are taken straight from their sources.
 */
export function takeLater({ columns }: Batch, rows: Int32Array, allocate: Allocate): Batch {
  const { length } = rows;
  const selections = new Map<Selection | undefined, Selection>([[undefined, () => rows]]);
  const after = (earlier: Selection): Selection => {
    let composed: Int32Array | undefined;
    return () => (composed ??= pickInt32s(earlier(), rows, allocate));
  };
  const defer = (column: Column): Column => {
    const [source, earlier] = pending.get(column) ?? [column];
    if (earlier && !selections.has(earlier)) selections.set(earlier, after(earlier));
    return lateColumn(source, selections.get(earlier) as Selection, length, allocate);
  };
  return { length, columns: columns.map(defer) };
}

/** Its buffers are getters of its own, so that it can be copied and stored like any column. */
function lateColumn(source: Column, selection: Selection, length: number, allocate: Allocate): Column {
  let taken: Column | undefined;
  const gathered = (): Column => {
    if (!taken) pending.delete(column);
    return (taken ??= take(source, selection(), allocate));
  };
  const column: Column = {
    type: source.type,
    length,
    dictionary: source.dictionary,
    get validity() {
      return source.validity && gathered().validity;
    },
    get values() {
      return gathered().values;
    },
    get offsets() {
      return source.offsets && gathered().offsets;
    },
    get children() {
      return source.children && gathered().children;
    },
  };
  pending.set(column, [source, selection]);
  return column;
}
