import type { Eventually } from "../base/eventually.ts";
import type { Workspace } from "../memory/tree.ts";

export interface Call<Params, Arg> {
  readonly params: Params;
  readonly arg: Arg;
  /** The blocks that the task reads. Built-in blocks are borrowed: read-only, and valid until the task ends. */
  readonly inputs: readonly unknown[];
  /** The user's functions and values: the originals on this thread, or copies on a worker. */
  readonly user: unknown;
  /**
   * Memory for large arrays, which counts against the limit and lasts until the task ends. A block that begins where a
   * workspace does is stored without being copied.
   */
  readonly workspace: Workspace;
}

/** The code of a task. Tasks travel with its name, by which a worker finds the code again. */
export interface Operation<Params = never, Arg = never> {
  readonly name: string;
  /**
   * A built-in block is a tree of plain objects, arrays, primitives and typed arrays, or a `Stream` or `Buckets` of such
   * trees. It is copied into the block store at once. A user's value may be anything that can travel.
   */
  readonly returns: "block" | "user value";
  /** Whether it borrows the typed arrays of users' values, as it does built-in blocks, and so needs no copies. */
  readonly borrowsValues?: boolean;
  /** Whether its inputs outlive its result, which may then share their memory however little of it is passed on. */
  readonly hasLastingInputs?: boolean;
  run(call: Call<Params, Arg>): Eventually<unknown>;
}

const operations = new Map<string, Operation>();

/** Is called while a module loads. Every worker loads the whole library, and so knows the same operations. */
export function registerOperation<Params, Arg>(operation: Operation<Params, Arg>): Operation<Params, Arg> {
  if (operations.has(operation.name)) throw new Error(`Two operations are named ${operation.name}.`);
  operations.set(operation.name, operation);
  return operation;
}

export function registeredOperations(): Operation<unknown, unknown>[] {
  return [...operations.values()] as Operation<unknown, unknown>[];
}

export function defineOperation<Params, Arg = undefined>(
  name: string,
  run: (call: Call<Params, Arg>) => Eventually<unknown>,
  returns: Operation["returns"] = "block",
): Operation<Params, Arg> {
  return registerOperation({ name, returns, run });
}
