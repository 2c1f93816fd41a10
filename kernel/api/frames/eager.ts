// A computed frame or series has the methods of a lazy one: it is made lazy, and the result is computed at once.
import { DaskError } from "../../base/errors.ts";
import { isPlainObject } from "../../base/objects.ts";
import { reduceIfShort } from "../../frame/exec/functions/short-series.ts";
import type { FrameExpr } from "../../frame/plan/frame-expr.ts";
import { batchOfLists, sourceOfBatches } from "../../frame/plan/memory-source.ts";
import { Scan } from "../../frame/plan/scan.ts";
import { UNNAMED } from "../../frame/plan/schema.ts";
import { privateWorkspace } from "../../memory/tree.ts";
import { inheritLineage } from "../../plan/lineage.ts";
import { computeNow } from "../../plan/now.ts";
import { Collection } from "../collection.ts";
import { OWN_PARTITIONS } from "./assemblies.ts";
import { DataFrame } from "./dataframe.ts";
import { ColumnValues, ComputedSeries, Frame } from "./frame.ts";
import type { Partitioned } from "./partitioned.ts";
import { Reduction } from "./reduction.ts";
import { Series } from "./series.ts";
import { frameRules } from "../../frame/optimizer/passes.ts";

/** A function, since lazy classes ask for these while the modules of their cycle are still loading. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the list defines the type
function lazyOnly() {
  return [
    "npartitions",
    "divisions",
    "knownDivisions",
    "getPartition",
    "repartition",
    "toDelayed",
    "toBag",
    "toDaskArray",
  ] as const;
}

type LazyOnly = ReturnType<typeof lazyOnly>[number];

/** What a method's result becomes. Objects on the way to one, such as groups, compute theirs at once too. */
type Eager<T> = T extends (...args: infer Args) => infer Result
  ? (...args: Args) => Eager<Result>
  : T extends { compute: () => Promise<infer Result> }
    ? Result
    : T extends Promise<unknown> | readonly unknown[]
      ? T
      : T extends object
        ? { readonly [Key in keyof T]: Eager<T[Key]> }
        : T;

/** The row type is left out: through these, a computed class and its lazy one would each define the other. */
export type EagerMethods<Lazy, Own> = {
  readonly [Key in keyof Lazy as Exclude<Key, Own | keyof Collection | LazyOnly>]: Eager<Lazy[Key]>;
};

/** One scan for each value, so that a frame that is used many times is still one node. */
const scans = new WeakMap<object, FrameExpr>();

function scanOf(value: Frame | ComputedSeries): FrameExpr {
  if (!scans.has(value))
    scans.set(value, inheritLineage(new Scan(sourceOfBatches(value.schema, value.batches)), value));
  return scans.get(value) as FrameExpr;
}

/** A computed frame or series as a lazy one, without a copy. Anything else stays as it is. */
export function lazy(value: unknown): unknown {
  if (value instanceof Frame) return new DataFrame(scanOf(value));
  if (value instanceof ColumnValues) return new Reduction(scanOf(value), undefined);
  return value instanceof ComputedSeries ? Series.of(scanOf(value)) : value;
}

export function lazyFrame<Row>(value: DataFrame<Row> | Frame<Row>): DataFrame<Row> {
  const frame = lazy(value);
  if (frame instanceof DataFrame) return frame as DataFrame<Row>;
  if (value instanceof Promise) throw new DaskError("Expected a frame, not a promise. Is an await missing?");
  throw new DaskError(`Expected a frame${frame instanceof Series ? ", not a series. Call toFrame() on it" : ""}.`);
}

/** For its own methods, a frame's reduction is a series whose labels are the columns. */
function lazySelf(value: Frame | ComputedSeries): object {
  if (!(value instanceof ColumnValues)) return lazy(value) as object;
  const names = [UNNAMED, value.name];
  const batch = batchOfLists(names, [value.index, value.toList()], value.length);
  const fields = batch.columns.map(({ type }, at) => ({ name: names[at], type }));
  return Series.of(new Scan(sourceOfBatches({ fields, indexLevels: 1 }, [batch])));
}

export function evaluated(value: unknown): unknown {
  if (value instanceof Collection) {
    const { expr, blocks } = computeNow((value as Collection).expr, frameRules);
    const { operation, params, user } = value.assembly(expr);
    const result = operation.run({ params, user, arg: OWN_PARTITIONS, inputs: blocks, workspace: privateWorkspace });
    return inheritLineage(result, expr);
  }
  const isOnTheWay =
    typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Promise);
  return isOnTheWay ? new Proxy(value, { get: memberOf }) : value;
}

/** With a lazy argument, the result stays lazy. */
function memberOf(target: object, key: PropertyKey): unknown {
  const member: unknown = Reflect.get(target, key);
  if (typeof key === "symbol" || key === "constructor") return member;
  if (typeof member !== "function") return evaluated(member);
  return (...args: unknown[]) => {
    const result: unknown = Reflect.apply(member, target, args.map(lazy));
    return args.some(holdsLazy) ? result : evaluated(result);
  };
}

function holdsLazy(arg: unknown): boolean {
  const isOptions = isPlainObject(arg);
  return (isOptions ? Object.values(arg) : [arg]).some((value) => value instanceof Collection);
}

/** Gives a computed class each member of a lazy one that it lacks. Call it last in the lazy class's `static` block. */
export function defineEagerMethods({ prototype }: { prototype: object }, source: { prototype: object }): void {
  type Self = Frame | ComputedSeries;
  const skipped = new Set([...lazyOnly(), "applyOperator", "applyWindow", "reduce", "over", "end"]);
  for (const owner of [source.prototype, Object.getPrototypeOf(source.prototype) as object]) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      if (name in prototype || skipped.has(name)) continue;
      function get(this: Self): unknown {
        return memberOf(lazySelf(this), name);
      }
      function method(this: Self, ...args: unknown[]): unknown {
        if (name === "head" || name === "tail")
          return evaluated((lazySelf(this) as Partitioned<Self>).end(name, args[0] as number));
        const isSeries = this instanceof ComputedSeries && !(this instanceof ColumnValues);
        const reduced = isSeries && args.length === 0 ? reduceIfShort(name, this) : undefined;
        return reduced ?? (get.call(this) as (...args: unknown[]) => unknown)(...args);
      }
      const member = value === undefined ? { get } : { value: method, writable: true };
      Object.defineProperty(prototype, name, { ...member, configurable: true });
    }
  }
}
