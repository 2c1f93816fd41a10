// Calls a function on each row of a batch. Each function gets a loop of its own, written for the columns at hand, so
// that V8 can inline the call and never build the row.
import { DaskError } from "../../../base/errors.ts";
import { getOrInsert, LruMap } from "../../../base/maps.ts";
import { Opaque, refuseOpaque } from "../../../base/opaque.ts";
import { keyCode } from "../../../compute/convert/records.ts";
import { readerOf } from "../../../compute/convert/to-values.ts";
import type { Batch, Column } from "../../../values/column.ts";
import { storageType } from "../../../values/types.ts";

/** The name of the field that each column is, if any; or the position of the one column whose values are passed. */
export type Reads = readonly (string | undefined)[] | number;

/** What is done with each result. Those that `out` has no place for go to `others`, by row. */
const STORES = {
  truth: "out[row] = result ? 1 : 0;",
  numbers: `if (typeof result === "number") out[row] = result;
    else { out[row] = NaN; if (result !== null && result !== undefined) others.set(row, result); }`,
  list: "out[row] = result;",
};

interface Outputs {
  truth: Uint8Array;
  numbers: Float64Array;
  list: unknown[];
}

type Loop = (fn: unknown, length: number, out: unknown, others: Map<number, unknown>, parts: unknown[]) => void;

const loops = new LruMap<string, Loop>(1024);
let loopCount = 0;

/** @param text The function's own, which tells its loop from those of other functions. */
export function runOnRows<Store extends keyof Outputs>(
  { fn, text }: { readonly fn: unknown; readonly text: string },
  reads: Reads,
  { columns, length }: Batch,
  store: Store,
  out: Outputs[Store],
): Map<number, unknown> {
  const parts: unknown[] = [];
  const pass = (part: unknown): string => `part${parts.push(part) - 1}`;
  const check = pass(checkResult);
  const argument =
    typeof reads === "number"
      ? valueCode(columns[reads], pass)
      : `{ ${reads.flatMap((name, at) => (name === undefined ? [] : `${keyCode(name)}: ${valueCode(columns[at], pass)}`)).join()} }`;
  const body = `"use strict";
    const [${parts.map((_, at) => `part${at}`).join()}] = parts;
    for (let row = 0; row < length; row++) {
      const result = fn(${argument});
      if (typeof result === "object" && result !== null) ${check}(result);
      ${STORES[store]}
    }`;
  // V8 would share one compiled loop, and what it learns, between equal texts.
  const compile = (): Loop =>
    // eslint-disable-next-line @typescript-eslint/no-implied-eval -- names enter the code only as JSON strings
    new Function("fn", "length", "out", "others", "parts", `${body} // ${loopCount++}`) as Loop;
  const others = new Map<number, unknown>();
  getOrInsert(loops, body + text, compile)(fn, length, out, others, parts);
  return others;
}

function checkResult(result: object): void {
  if (result instanceof Opaque) refuseOpaque(result);
  if (result instanceof Promise)
    throw new DaskError("A row function returned a promise. It must not be async, but one of mapPartitions may be.");
}

/** @param pass Hands something to the loop, and gives its name there. */
function valueCode(column: Column, pass: (part: unknown) => string): string {
  const present = presentValueCode(column, pass);
  return column.validity ? `(${pass(column.validity)}[row >>> 3] >>> (row & 7) & 1 ? ${present} : null)` : present;
}

function presentValueCode(column: Column, pass: (part: unknown) => string): string {
  const { type, values } = column;
  const read = (): string => `${pass(readerOf({ ...column, validity: undefined }))}(row)`;
  if (type.kind === "bool") return `((${pass(values)}[row >>> 3] >>> (row & 7) & 1) === 1)`;
  if (type.kind !== "int64")
    return type.kind === storageType(type) && type.kind !== "uint64" ? `${pass(values)}[row]` : read();
  const words = pass(new Int32Array(values.buffer, values.byteOffset, 2 * values.length));
  return `(${words}[2 * row + 1] === ${words}[2 * row] >> 31 ? ${words}[2 * row] : ${read()})`;
}
