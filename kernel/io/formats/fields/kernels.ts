// The kernels that parse and format text. The folders named assembly/ say what each does.
import type { instantiate } from "#dist/compute.js";
import { Arena } from "../../../compute/runtime/arena.ts";
import { currentRuntime } from "../../../compute/runtime/runtime.ts";

/** The module's exports, as its compiler declares them for bindings. We call them bare, so an object is its address. */
type Declared = Awaited<ReturnType<typeof instantiate>>;
type Bare<Value> = Value extends object | null ? number : Value;
type Kernels = {
  [Name in keyof Declared]: Declared[Name] extends (...args: infer Args) => infer Result
    ? (...args: { [At in keyof Args]: Bare<Args[At]> }) => Bare<Result>
    : Declared[Name];
};

export const LF = 10;
export const CR = 13;

/** An arena with an instance of the module to itself, since parsers and formatters keep their settings in globals. */
export class TextFormatArena extends Arena<Kernels> {
  #isOpen = true;

  constructor() {
    const runtime = currentRuntime();
    super(runtime, runtime.idleInstances.pop() ?? runtime.instantiate());
    this.exports.openInstance(this.id);
  }

  override [Symbol.dispose](): void {
    if (this.#isOpen) this.runtime.idleInstances.push(this.exports);
    this.#isOpen = false;
    super[Symbol.dispose]();
  }
}
