// Readies the kernel for the editor's debugger.
import inspector from "node:inspector";
import { Viewed } from "../api/viewed.ts";
import { config } from "../base/config.ts";
import { DEBUG_PROPERTIES } from "../base/messages.ts";
import { type TableColumn, VIEW } from "../base/views.ts";

const ROWS_SHOWN = 20;

const MOST_DESCRIBED = 1000;

/** The debugger asks for these where V8 forbids all that might be a side effect, so they are made beforehand. */
const descriptions = new WeakMap<Viewed, string | undefined>();

let override: Disposable | undefined;

function describe(value: Viewed): string | undefined {
  const view = value[VIEW]();
  if (view.kind === "text") return view.text;
  if (view.kind === "table") return `${value.constructor.name}, ${view.totalRows} rows × ${view.totalColumns} columns`;
  if (view.kind !== "summary") return undefined;
  return `${view.title} (${view.facts.map(([label, fact]) => `${label}: ${fact}`).join(", ")})`;
}

/** What the debugger lists when a value or a scope is opened. */
function propertiesOf(value: object): object {
  const view = value instanceof Viewed ? value[VIEW]() : undefined;
  if (view?.kind === "summary") {
    return { ...Object.fromEntries(view.facts), ...(view.columns && { columns: typesOf(view.columns) }) };
  }
  if (view?.kind === "table") {
    const toRecord = (row: readonly unknown[]): object =>
      Object.fromEntries(view.columns.map(({ name }, at) => [name, row[at]]));
    return { columns: typesOf(view.columns), "first rows": view.rows.slice(0, ROWS_SHOWN).map(toRecord) };
  }
  if (ArrayBuffer.isView(value) || (Array.isArray(value) && value.length > MOST_DESCRIBED)) return value;
  for (const key of Object.keys(value).slice(0, MOST_DESCRIBED)) {
    const item: unknown = Object.getOwnPropertyDescriptor(value, key)?.value;
    if (item instanceof Viewed) descriptions.set(item, describe(item));
  }
  return value;
}

function typesOf(columns: readonly TableColumn[]): object {
  return Object.fromEntries(columns.map(({ name, type }) => [name, type]));
}

/** Listens on a free port of the loopback interface, and returns the address, whose path cannot be guessed. */
export function openDebugger(): string {
  Reflect.set(globalThis, DEBUG_PROPERTIES, propertiesOf);
  Reflect.set(Viewed.prototype, Symbol.for("debug.description"), function (this: Viewed) {
    return descriptions.get(this) ?? describe(this);
  });
  if (!inspector.url()) inspector.open(0, "127.0.0.1");
  return inspector.url() as string;
}

export function closeDebugger(): void {
  inspector.close();
}

/** Makes tasks call the user's own functions, which have the breakpoints, and not copies on workers. */
export function computeOnThisThread(): void {
  override = config.set({ scheduler: "single-threaded" });
}

/** A scheduler that the cell has set in the meantime stays. */
export function leaveThisThread(): void {
  if (config.get("scheduler") === "single-threaded") override?.[Symbol.dispose]();
  override = undefined;
}
