import { checkCount, DaskError, refuseOptions } from "../base/errors.ts";
import type { Origin } from "../base/origin.ts";
import { type View, VIEW } from "../base/views.ts";
import { Call, type Callee, GetItem, Persisted } from "../delayed/nodes.ts";
import { VALUE } from "../delayed/operations.ts";
import { noteDefinition, originOfCall } from "../delayed/origins.ts";
import { summarize } from "../delayed/summary.ts";
import { cutTemplate } from "../delayed/template.ts";
import type { Layer, Step } from "../graph/layer.ts";
import { Assemble } from "../plan/assemble.ts";
import type { Expr } from "../plan/expr.ts";
import { Collection } from "./collection.ts";

export interface DelayedOptions {
  /** The name of the tasks in graphs, progress and errors. By default, the function's. */
  readonly name?: string;
  /** Whether calls with the same arguments give the same result, and so need to run only once in a computation. */
  readonly pure?: boolean;
  /** The length of the list that the function returns. A call then gives a list of that many `Delayed` values. */
  readonly nout?: number;
  /** How often a call that throws is tried again. */
  readonly retries?: number;
}

type AnyFunction = (...args: never[]) => unknown;

/** A `T`, or a lazy value that computes to one, or an array, object, map or set with lazy values inside. */
export type MaybeLazy<T> = T | Collection<T> | WithLazyItems<T>;

type WithLazyItems<T> = T extends AnyFunction | ArrayBufferView
  ? never
  : T extends ReadonlyMap<infer Key, infer Item>
    ? ReadonlyMap<MaybeLazy<Key>, MaybeLazy<Item>>
    : T extends ReadonlySet<infer Item>
      ? ReadonlySet<MaybeLazy<Item>>
      : T extends object
        ? { readonly [K in keyof T]: MaybeLazy<T[K]> }
        : never;

/** A value with each lazy value in it replaced by its result. */
export type Resolved<T> =
  T extends Collection<infer Result>
    ? Result
    : T extends Map<infer Key, infer Item>
      ? Map<Resolved<Key>, Resolved<Item>>
      : T extends Set<infer Item>
        ? Set<Resolved<Item>>
        : T extends readonly unknown[] | Record<string, unknown>
          ? { [K in keyof T]: Resolved<T[K]> }
          : T;

export type LazyArguments<Args extends readonly unknown[]> = { [K in keyof Args]: MaybeLazy<Args[K]> };
type Outputs<List> = { -readonly [K in keyof List]: Delayed<List[K]> };

const AS_IT_IS: Step = { operation: VALUE, params: undefined };

/** The result of a call that has not run yet. */
export class Delayed<T = unknown> extends Collection<T> {
  /** @internal */
  static of(callee: Callee, args: readonly unknown[], nout?: number, origin?: Origin): Delayed | Delayed[] {
    const template = cutTemplate(args, wholeOf as (lazy: object) => Expr);
    const call = new Call(template.inputs, callee, [callee.fn, ...template.args], template.holes, origin);
    if (nout === undefined) return new Delayed(call);
    const { name } = callee;
    return Array.from({ length: nout }, (_, position) => new Delayed(new GetItem(call, { name, position, nout })));
  }

  /** @internal */
  static invoke(callee: Callee, args: readonly unknown[], nout?: number): Delayed | Delayed[] {
    return Delayed.of(callee, args, nout, originOfCall(callee));
  }

  /** @internal */
  assembly(): Step {
    return AS_IT_IS;
  }

  /** @internal */
  withBlocks(blocks: Layer, expr: Expr): Delayed<T> {
    return new Delayed(new Persisted(expr.name, blocks));
  }

  /** @internal */
  [VIEW](): View {
    return summarize(this.expr);
  }
}

/**
 * The expression whose one block is the collection's result.
 * @internal
 */
export function wholeOf(collection: Collection): Expr {
  if (collection instanceof Delayed) return collection.expr;
  return new Assemble(collection.expr, (expr) => collection.assembly(expr));
}

/** Makes a function lazy: a call returns a `Delayed` at once, and runs as a task when that is computed. */
export function delayed<Args extends unknown[], List extends readonly unknown[] | []>(
  fn: (...args: Args) => List | PromiseLike<List>,
  options: DelayedOptions & { readonly nout: number },
): (...args: LazyArguments<Args>) => Outputs<List>;
export function delayed<Args extends unknown[], Result>(
  fn: (...args: Args) => Result,
  options?: DelayedOptions,
): (...args: LazyArguments<Args>) => Delayed<Awaited<Result>>;
/** Makes a value lazy, together with any lazy values inside it. */
export function delayed<T>(value: T, options?: Pick<DelayedOptions, "name">): Delayed<Resolved<T>>;
export function delayed(value: unknown, options: DelayedOptions = {}): unknown {
  const fn = typeof value === "function" ? (value as AnyFunction) : undefined;
  if (!fn) refuseOptions("delayed", options, ["pure", "nout", "retries"], "a function");
  const { name = fn ? fn.name || "lambda" : "value", pure = false, nout, retries = 0 } = options;
  if (name === "") throw new DaskError("name must be a text that is not empty.");
  if (nout !== undefined) checkCount("nout", nout);
  const callee = { name, fn, pure, retries: checkCount("retries", retries) };
  if (fn) noteDefinition(callee);
  // Since this closure uses only a class that travels by name, a task can use it too.
  return fn ? (...args: unknown[]) => Delayed.invoke(callee, args, nout) : Delayed.of(callee, [value]);
}
