import { inspect } from "node:util";
import { type View, VIEW } from "../base/views.ts";
import { viewAsText } from "../report/text.ts";

/** A value that a cell shows by its view, and `console.log` by that view as text. */
export abstract class Viewed {
  /** @internal */
  abstract [VIEW](): View;

  /** @internal */
  [inspect.custom](): string {
    return viewAsText(this[VIEW]());
  }
}
