// Where views go: a cell's output in the editor, the terminal under `dask-ts run`, nowhere in a plain Node program.
import { inspect } from "node:util";
import { type View, VIEW, type Viewable } from "./views.ts";

let sink: ((view: View) => void) | undefined;

export function setDisplay(show: (view: View) => void): void {
  sink = show;
}

export function hasDisplay(): boolean {
  return sink !== undefined;
}

/** Does nothing where there is no display. */
export function showView(view: View): void {
  sink?.(view);
}

export function viewOf(value: unknown): View {
  if (typeof (value as Partial<Viewable> | null)?.[VIEW] === "function") return (value as Viewable)[VIEW]();
  return { kind: "text", text: inspect(value, { depth: 4 }) };
}
