// The expressions behind a `Delayed`. Each has one block, which holds a user's value.
import { type Layer, taskLayer } from "../graph/layer.ts";
import { Expr } from "../plan/expr.ts";
import { CALL, OUTPUT, type Output } from "./operations.ts";
import type { Template } from "./template.ts";
import { tokenOf } from "./token.ts";

export interface Callee {
  readonly name: string;
  /** Absent for a value that is only wrapped. */
  readonly fn?: (...args: never[]) => unknown;
  readonly pure: boolean;
}

export class Call extends Expr {
  readonly name: string;

  constructor(
    inputs: readonly Expr[],
    readonly callee: Callee,
    readonly template: Template,
  ) {
    super(inputs);
    this.name = callee.name;
  }

  override get token(): string | undefined {
    const { name, fn, pure } = this.callee;
    return pure ? tokenOf([name, fn, this.template.holes, ...this.template.args]) : undefined;
  }

  withInputs(inputs: readonly Expr[]): Expr {
    return new Call(inputs, this.callee, this.template);
  }

  lower(inputs: readonly Layer[]): Layer {
    const { args, holes } = this.template;
    const user = [this.callee.fn, ...args];
    return taskLayer({ name: this.name, size: 1, inputs, operation: CALL, params: holes, user });
  }
}

/** One of the values that a call with `nout` returns. */
export class GetItem extends Expr {
  readonly name = "getitem";

  constructor(
    call: Expr,
    readonly output: Output,
  ) {
    super([call]);
  }

  override describe(): string {
    return String(this.output.position);
  }

  override get token(): string {
    return `${this.output.position} of ${this.output.nout}`;
  }

  withInputs([call]: readonly Expr[]): Expr {
    return new GetItem(call, this.output);
  }

  lower(inputs: readonly Layer[]): Layer {
    return taskLayer({ name: this.name, size: 1, inputs, operation: OUTPUT, params: this.output });
  }
}

export class Persisted extends Expr {
  constructor(
    readonly name: string,
    readonly block: Layer,
  ) {
    super([]);
  }

  override describe(): string {
    return "persisted";
  }

  withInputs(): Expr {
    return this;
  }

  lower(): Layer {
    return this.block;
  }
}
