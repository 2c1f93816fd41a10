import { inspect } from "node:util";
import { Opaque } from "../base/opaque.ts";
import { type View, VIEW } from "../base/views.ts";
import { viewAsText } from "../report/text.ts";

/** A value that a cell shows by its view, and `console.log` by that view as text. */
export abstract class Viewed extends Opaque {
  /** @internal */
  abstract [VIEW](): View;

  /** @internal */
  [inspect.custom](): string {
    return viewAsText(this[VIEW]());
  }
}
