import { atOnce, immediate, type Scratch } from "../executors/immediate.ts";
import { runComputation } from "./computation.ts";
import type { Expr, Rules } from "./expr.ts";

const NEVER_ABORTED = new AbortController().signal;

/**
 * Computes an expression on this thread before it returns, by the same plan and operations as any other computation.
 * @returns The expression with its final schema, and its blocks as a task would read them. They are the caller's own.
 */
export function computeNow<Node extends Expr>(
  root: Node,
  rules?: Rules,
  scratch?: Scratch,
): { readonly expr: Node; readonly blocks: unknown[] } {
  const executor = immediate(scratch);
  const [{ expr, blocks }] = atOnce(runComputation([root], executor, NEVER_ABORTED, rules));
  return { expr: expr as Node, blocks: atOnce(executor.fetch(blocks)) };
}
