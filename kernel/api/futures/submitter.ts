import { checkCount, DaskError, refuseOptions } from "../../base/errors.ts";
import { captureOrigin } from "../../base/origin.ts";
import { checkAmounts, type Queued, type Resources } from "../../delayed/futures/queue.ts";
import type { Callee } from "../../delayed/nodes.ts";
import { tokenOf } from "../../delayed/token.ts";
import type { Expr } from "../../plan/expr.ts";
import { Collection } from "../collection.ts";
import { Delayed, type LazyArguments, type MaybeLazy, wholeOf } from "../delayed.ts";
import { Viewed } from "../viewed.ts";
import type { Future } from "./future.ts";

export interface SubmitOptions {
  /** How often a call that throws is tried again. */
  readonly retries?: number;
  /** Among the futures that could start, higher goes first. 0 unless given. */
  readonly priority?: number;
  /** Whether a call with the same function and arguments may give the future of an earlier one. */
  readonly pure?: boolean;
  /** What a task holds while it runs, of the amounts that the client was given. */
  readonly resources?: Resources;
}

/** @internal */
export interface Starter {
  start(exprs: readonly Expr[], needs: Queued): Future[];
  /** The futures of pure calls, by their tokens. */
  readonly known: Map<string, WeakRef<Future>>;
}

type Lists<Args extends readonly unknown[]> = { [K in keyof Args]: Iterable<MaybeLazy<Args[K]>> };
type Futures<List> = { -readonly [K in keyof List]: Future<List[K] extends Collection<infer Result> ? Result : never> };

const forgotten = new FinalizationRegistry(([known, token]: [Starter["known"], string]) => {
  if (!known.get(token)?.deref()) known.delete(token);
});

/** Starts work on a client's workers. */
export abstract class Submitter extends Viewed {
  /** @internal */
  protected abstract readonly starter: Starter;

  /** @internal */
  constructor(/** @internal */ protected readonly given: SubmitOptions) {
    super();
    checkCount("retries", given.retries ?? 0);
    checkAmounts(given.resources ?? {});
    if (!Number.isFinite(given.priority ?? 0)) throw new DaskError("priority must be a number.");
  }

  /** Starts `fn(...args)`. Futures among the arguments are replaced by their results. */
  submit<Args extends unknown[], Result>(
    fn: (...args: Args) => Result,
    ...args: LazyArguments<Args>
  ): Future<Awaited<Result>> {
    return this.#call(fn, [args])[0] as Future<Awaited<Result>>;
  }

  /** Starts a call for each position of the lists, which must be of one length. */
  map<Args extends unknown[], Result>(fn: (...args: Args) => Result, ...lists: Lists<Args>): Future<Awaited<Result>>[] {
    const areLists = (lists as unknown[]).every((list) => Symbol.iterator in Object(list));
    const columns = areLists ? (lists as Iterable<unknown>[]).map((list) => [...list]) : [];
    if (columns.length === 0 || columns.some((column) => column.length !== columns[0].length)) {
      throw new DaskError("map takes a function and one or more lists of the same length.");
    }
    const calls = columns[0].map((_, at) => columns.map((column) => column[at]));
    return this.#call(fn, calls) as Future<Awaited<Result>>[];
  }

  /** Starts computing a collection, or each of a list. Each is a computation of its own. */
  compute<Result>(collection: Collection<Result>): Future<Result>;
  compute<const List extends readonly Collection[]>(collections: List): Futures<List>;
  compute(what: Collection | readonly Collection[]): unknown {
    refuseOptions("compute", this.given, ["retries", "pure"], "submit and map");
    const collections = [what].flat();
    if (!collections.every((each) => each instanceof Collection))
      throw new DaskError("compute takes a lazy collection, or a list of them.");
    const futures = this.#start(collections.map(wholeOf));
    return Array.isArray(what) ? futures : futures[0];
  }

  #call(fn: (...args: never) => unknown, calls: readonly (readonly unknown[])[]): Future[] {
    const callee: Callee = { name: fn.name || "lambda", fn, pure: false, retries: this.given.retries };
    const origin = captureOrigin();
    const exprOf = (args: readonly unknown[]): Expr => (Delayed.of(callee, args, undefined, origin) as Delayed).expr;
    if (!this.given.pure) return this.#start(calls.map(exprOf));
    const { known } = this.starter;
    return calls.map((args) => {
      const token = tokenOf([fn, ...args]);
      const earlier = known.get(token)?.deref();
      if (earlier?.status === "pending" || earlier?.status === "finished") return earlier;
      const [future] = this.#start([exprOf(args)]);
      known.set(token, new WeakRef(future));
      forgotten.register(future, [known, token]);
      return future;
    });
  }

  #start(exprs: readonly Expr[]): Future[] {
    const { priority = 0, resources = {} } = this.given;
    return this.starter.start(exprs, { priority, resources });
  }
}
