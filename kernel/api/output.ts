// Ways to look at a result.
import manifest from "../../package.json" with { type: "json" };
import { hasDisplay, showView } from "../base/display.ts";
import { fullView } from "./describe.ts";

export { plot, type PlotOptions } from "./plots/plot.ts";
export { timeit, type TimeitOptions, type Timing } from "./timeit.ts";

export const version: string = manifest.version;

/** Shows any value as a cell shows its last expression. A plain Node program prints it. */
export function display(value: unknown): void {
  if (hasDisplay()) showView(fullView(value));
  else console.log(value);
}
