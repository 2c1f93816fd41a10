// Rows as objects.
import { getOrInsert, LruMap } from "../../base/maps.ts";

export type Row = Record<string, unknown>;
export type Reader = (row: number) => unknown;

type MakeReader = (readers: readonly Reader[]) => (row: number) => Row;

const makers = new LruMap<string, MakeReader>(256);

/** A name as the key of an object literal. Only in brackets is "__proto__" a key like any other. */
export function keyCode(name: string): string {
  return name === "__proto__" ? `["${name}"]` : JSON.stringify(name);
}

/** V8 builds an object from a literal many times faster than from names in a loop, so each shape gets its own code. */
export function recordReader(names: readonly string[], readers: readonly Reader[]): (row: number) => Row {
  const code = `return (row) => ({ ${names.map((name, at) => `${keyCode(name)}: readers[${at}](row)`).join()} });`;
  // eslint-disable-next-line @typescript-eslint/no-implied-eval -- names enter the code only as JSON strings
  return getOrInsert(makers, code, () => new Function("readers", code) as MakeReader)(readers);
}

/** The values under each key that any of the records has as its own. Where a record lacks the key, there is a hole. */
export function listsOfRecords(records: readonly Row[]): Map<string, unknown[]> {
  const lists = new Map<string, unknown[]>();
  // Records mostly have the keys of the one before, in the same order, and then none is looked up.
  const lastNames: string[] = [];
  const lastLists: unknown[][] = [];
  for (let row = 0; row < records.length; row++) {
    const record = records[row];
    let at = 0;
    for (const name in record) {
      if (!Object.prototype.hasOwnProperty.call(record, name)) continue;
      if (at === lastNames.length || lastNames[at] !== name) {
        lastNames[at] = name;
        lastLists[at] = getOrInsert(lists, name, () => new Array<unknown>(records.length));
      }
      lastLists[at++][row] = record[name];
    }
  }
  return lists;
}
