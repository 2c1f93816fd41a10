import type { FunctionName } from "../../frame/expr/expression.ts";

/** A group of the methods of a series or column expression, such as `.str`. */
export abstract class Accessor<Self> {
  /** @internal */
  constructor(/** @internal */ protected readonly apply: (name: FunctionName, option?: unknown) => Self) {}
}
