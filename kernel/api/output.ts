// Ways to look at a result.
import manifest from "../../package.json" with { type: "json" };
import { hasDisplay, showView } from "../base/display.ts";
import { fullView } from "./describe.ts";

export const version: string = manifest.version;

/** Shows any value as a cell shows its last expression. A plain Node program prints it. */
export function display(value: unknown): void {
  if (hasDisplay()) showView(fullView(value));
  else console.log(value);
}
