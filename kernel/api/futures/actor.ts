// An actor is an object that lives on a worker of its own. Its methods run there one after another.
import { DaskError } from "../../base/errors.ts";
import { Dispatcher } from "../../delayed/futures/dispatcher.ts";
import type { Callee } from "../../delayed/nodes.ts";
import { CALL_ACTOR, NEW_ACTOR } from "../../delayed/operations.ts";
import type { OwnExecutor } from "../../executors/executor.ts";
import { keepAtHome } from "../../shipping/refusals.ts";
import { Delayed, type LazyArguments } from "../delayed.ts";
import { Future } from "./future.ts";
import { frameRules } from "../../frame/optimizer/passes.ts";

/** The instance's methods, each of which returns a future. Disposing of it ends its worker. */
export type Actor<Instance> = AsyncDisposable & {
  [K in keyof Instance as Instance[K] extends (...args: never[]) => unknown ? K : never]: Instance[K] extends (
    ...args: infer Args
  ) => infer Result
    ? (...args: LazyArguments<Args>) => Future<Awaited<Result>>
    : never;
};

const STAYS_HERE =
  "a method of an actor, which can be called only in the program that made it. Call it there, and pass its future " +
  "to the task, or the task's future to it: actor.add(client.submit(fn)).";

const unreachable = new FinalizationRegistry((host: ActorHost) => host.endWhenIdle());

/** @internal */
export class ActorHost {
  readonly #executor: OwnExecutor;
  readonly #dispatcher: Dispatcher;
  readonly #onEnd: () => void;
  /** Resolves when every call so far has ended. One that is cancelled may do so before those ahead of it. */
  #idle = Promise.resolve();
  #hasEnded = false;

  constructor(executor: OwnExecutor, onEnd: () => void) {
    this.#executor = executor;
    this.#dispatcher = new Dispatcher(executor, frameRules);
    this.#onEnd = onEnd;
  }

  async create(Class: { readonly name: string }, args: readonly unknown[]): Promise<object> {
    try {
      const fn = Class as Callee["fn"];
      const created = this.#call({ name: Class.name || "actor", fn, pure: false, operation: NEW_ACTOR }, args);
      return this.#handle((await created.result()) as string[]);
    } catch (error) {
      await this.end();
      throw error;
    }
  }

  cancelPending(): Promise<void> {
    return this.#dispatcher.cancelAll();
  }

  async end(): Promise<void> {
    this.#hasEnded = true;
    this.#onEnd();
    await this.cancelPending();
    await this.#executor.endWorkers();
  }

  endWhenIdle(): void {
    void this.#idle.then(() => this.end());
  }

  /** The actor lasts for as long as any of its methods can be reached, since each of them holds `call`. */
  #handle(methods: readonly string[]): object {
    const call = (name: string, args: unknown[]): Future =>
      this.#call({ name, pure: false, operation: CALL_ACTOR }, [name, ...args]);
    unreachable.register(call, this);
    const entries = methods.map((name) => [name, (...args: unknown[]) => call(name, args)] as const);
    for (const [, method] of entries) keepAtHome(method, STAYS_HERE);
    return { ...Object.fromEntries(entries), [Symbol.asyncDispose]: () => this.end() };
  }

  #call(callee: Callee, args: readonly unknown[]): Future {
    if (this.#hasEnded)
      throw new DaskError("The actor has ended: it was disposed of, or its client was closed or restarted.");
    const { expr } = Delayed.of(callee, args) as Delayed;
    const [promised] = this.#dispatcher.submit([expr], { priority: 0, resources: {} }, this.#idle);
    this.#idle = this.#idle.then(() => promised.settled());
    return new Future(promised, this.#executor, expr.origin);
  }
}
