// The expressions behind a `Delayed`. Each has one block, which holds a user's value.
import type { Origin } from "../base/origin.ts";
import { type Layer, type TaskLayer, taskLayer } from "../graph/layer.ts";
import type { Operation } from "../graph/operation.ts";
import { inputsFirst } from "../graph/walk.ts";
import { Expr } from "../plan/expr.ts";
import type { Stage } from "../plan/stage.ts";
import { CALL, OUTPUT, type Output } from "./operations.ts";
import type { Holes } from "./template.ts";
import { tokenOf } from "./token.ts";

export interface Callee {
  readonly name: string;
  /** Absent for a value that is only wrapped. */
  readonly fn?: (...args: never) => unknown;
  readonly pure: boolean;
  readonly retries?: number;
  /** What makes the call, if not `CALL`. */
  readonly operation?: Operation<Holes, undefined>;
}

const NO_INPUTS: readonly Layer[] = [];
const ANY_CALL: TaskLayer["steps"] = [{ operation: CALL, params: undefined, user: [] }];

/** A draft never runs, so its calls share all that they can: filling memory is most of the cost of drawing a million. */
function draftOfCall(name: string, inputs: readonly Layer[], origin: Origin): TaskLayer {
  return {
    kind: "tasks",
    name,
    size: 1,
    inputs: inputs.length > 0 ? inputs : NO_INPUTS,
    steps: ANY_CALL,
    origin,
    walk: 0,
  };
}

export class Call extends Expr {
  readonly name: string;

  /** @param user The callee's function, then the template of its arguments. */
  constructor(
    inputs: readonly Expr[],
    readonly callee: Callee,
    readonly user: readonly unknown[],
    readonly holes: Holes,
    origin?: Origin,
  ) {
    super(inputs, origin);
    this.name = callee.name;
  }

  override get token(): string | undefined {
    return this.callee.pure ? tokenOf([this.name, this.holes, ...this.user]) : undefined;
  }

  withInputs(inputs: readonly Expr[]): Expr {
    return new Call(inputs, this.callee, this.user, this.holes);
  }

  lower(inputs: readonly Layer[], { isDraft }: Stage): Layer {
    const { name, operation = CALL, retries } = this.callee;
    if (isDraft) return draftOfCall(name, inputs, this.origin);
    return taskLayer({ name, size: 1, inputs, operation, params: this.holes, user: this.user, retries });
  }
}

/** The functions of the calls that make these values. */
export function functionsBehind(values: readonly Expr[]): unknown[] {
  const nodes = inputsFirst(values, (node) => (node instanceof Call || node instanceof GetItem ? node.inputs : []));
  return [...new Set(nodes.flatMap((node) => (node instanceof Call ? [node.callee.fn] : [])))];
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
