// Readies the kernel for the editor's debugger.
import inspector from "node:inspector";
import { Viewed } from "../api/viewed.ts";
import { config } from "../base/config.ts";
import { type TableColumn, VIEW } from "../base/views.ts";

const ROWS_SHOWN = 20;

/** VS Code's debugger calls these two methods to show a value. */
const PRESENTATION = {
  [Symbol.for("debug.description")](this: Viewed): string | undefined {
    const view = this[VIEW]();
    if (view.kind === "text") return view.text;
    if (view.kind === "table") return `${this.constructor.name}, ${view.totalRows} rows × ${view.totalColumns} columns`;
    if (view.kind !== "summary") return undefined;
    return `${view.title} (${view.facts.map(([label, value]) => `${label}: ${value}`).join(", ")})`;
  },

  [Symbol.for("debug.properties")](this: Viewed): object {
    const view = this[VIEW]();
    if (view.kind === "summary") {
      return { ...Object.fromEntries(view.facts), ...(view.columns && { columns: typesOf(view.columns) }) };
    }
    if (view.kind !== "table") return { ...this };
    const toRecord = (row: readonly unknown[]): object =>
      Object.fromEntries(view.columns.map(({ name }, at) => [name, row[at]]));
    return { columns: typesOf(view.columns), "first rows": view.rows.slice(0, ROWS_SHOWN).map(toRecord) };
  },
};

let override: Disposable | undefined;

function typesOf(columns: readonly TableColumn[]): object {
  return Object.fromEntries(columns.map(({ name, type }) => [name, type]));
}

/** Listens on a free port of the loopback interface, and returns the address, whose path cannot be guessed. */
export function openDebugger(): string {
  Object.assign(Viewed.prototype, PRESENTATION);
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
