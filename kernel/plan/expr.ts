import type { Eventually } from "../base/eventually.ts";
import { captureOrigin, type Origin } from "../base/origin.ts";
import type { Layer } from "../graph/layer.ts";
import type { Stage } from "./stage.ts";

/** Something believed about data that has not all been seen. A task may throw `Disproved` with its id. */
export interface Guess {
  readonly id: string;
  /** Takes in a task's fact. Facts only widen, so planning again always ends. */
  learn(fact: unknown, stage: Stage): Eventually<void>;
}

/** Rewrites a whole plan and returns the new roots, in order. */
export type Pass = (roots: readonly Expr[]) => readonly Expr[];

/** Gives the passes that a node cannot name itself, because they import its class. They are handed in from above. */
export type Rules = (node: Expr) => readonly Pass[];

const NO_PASSES: readonly Pass[] = [];

let inherited: Origin | undefined;

/** Runs `make`, giving the nodes that it builds the origin of the node that they stand for. */
export function standingFor<T>(node: Expr, make: () => T): T {
  const outer = inherited;
  inherited = node.origin;
  try {
    return make();
  } finally {
    inherited = outer;
  }
}

/** An immutable node of a lazy computation. Its constructor checks its arguments and works out its shape or schema. */
export abstract class Expr {
  readonly origin: Origin;
  walk = 0;
  /** If what it was built from may gain columns: a node on those inputs, whose `withInputs` builds this one anew. */
  declare recipe?: Expr;

  /** In Dask's style, such as "read-csv". */
  abstract readonly name: string;

  constructor(
    readonly inputs: readonly Expr[],
    origin?: Origin,
  ) {
    this.origin = origin ?? inherited ?? captureOrigin();
  }

  /** The node's own arguments as one line, for `explain()`. */
  describe(): string {
    return "";
  }

  /**
   * Nodes of one class with the same inputs and token give the same blocks, and are computed once.
   * A node without a token equals only itself.
   */
  get token(): string | undefined {
    return undefined;
  }

  /** For a node that plans its steps while it is lowered: the steps that it expects to run, for `explain()`. */
  expected?(): Expr;

  /** The optimizer passes that a plan with this node needs, in order. */
  get passes(): readonly Pass[] {
    return NO_PASSES;
  }

  /** What the node's own schema rests on. After the guess learns a fact, the node is built again by `withInputs`. */
  get guess(): Guess | undefined {
    return undefined;
  }

  /** What stands for the node's data, also when the node is built again with other chunks or columns. */
  get lineageKey(): object {
    return this;
  }

  /** For a node that calls a user's functions: the `ResultCache` that holds its results if those are not repeatable. */
  get cache(): { readonly isNeeded: boolean } | undefined {
    return undefined;
  }

  /** Builds the same node on other inputs. */
  abstract withInputs(inputs: readonly Expr[]): Expr;

  /** Gives the layer of the node's blocks from those of its inputs. It may first run part of the graph, as a stage. */
  abstract lower(inputs: readonly Layer[], stage: Stage): Eventually<Layer>;
}
