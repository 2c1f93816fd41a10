import { checkCount, refuseOptions } from "../../base/errors.ts";
import type { Eventually } from "../../base/eventually.ts";
import { columnToList } from "../../compute/convert/to-values.ts";
import { frameToBag } from "../../convert/bags.ts";
import { frameToArray } from "../../convert/frame-to-array.ts";
import { whenKnown, whenTyped, withKnownColumns } from "../../frame/plan/deferred.ts";
import type { FrameExpr } from "../../frame/plan/frame-expr.ts";
import { Head, Tail } from "../../frame/plan/head.ts";
import { InOrder } from "../../frame/plan/in-order.ts";
import { iloc, type Labels, loc, type Positions } from "../../frame/plan/index/loc.ts";
import { repartition, type RepartitionOptions } from "../../frame/plan/index/repartition.ts";
import { getPartition } from "../../frame/plan/partitions.ts";
import { sample, type SampleOptions } from "../../frame/plan/sample.ts";
import { hasKnownColumns } from "../../frame/plan/schema.ts";
import { Assemble } from "../../plan/assemble.ts";
import type { Expr } from "../../plan/expr.ts";
import type { NDArray } from "../../values/ndarray.ts";
import { DaskArray } from "../arrays/dask-array.ts";
import { Bag } from "../bag.ts";
import type { ComputeOptions } from "../compute.ts";
import { Delayed } from "../delayed.ts";
import type { AnyValue } from "./frame.ts";
import { FrameCollection } from "./frame-collection.ts";

/** The methods that choose and arrange rows, which are the same for lazy frames and series. */
export abstract class Partitioned<Result, Item = unknown> extends FrameCollection<Result> {
  /** @internal */
  protected abstract readonly isSeries: boolean;

  get npartitions(): number {
    return this.expr.npartitions;
  }

  /** The first label of each partition, and then the last label of all. Each is `null` unless they are known. */
  get divisions(): AnyValue[] {
    const { divisions, npartitions } = this.expr;
    return divisions ? columnToList(divisions) : new Array<null>(npartitions + 1).fill(null);
  }

  /** After `setIndex`, `persist()` makes them known. */
  get knownDivisions(): boolean {
    return this.expr.divisions !== undefined;
  }

  /** Reads on until it has `n` rows. */
  head(n = 5, options?: ComputeOptions): Promise<Result> {
    return this.end("head", n).compute(options);
  }

  /** Reads back until it has `n` rows. */
  tail(n = 5, options?: ComputeOptions): Promise<Result> {
    return this.end("tail", n).compute(options);
  }

  /** The rows with a label, with one of a list, or within `{ from, to }`, both included. */
  loc(labels: Labels): this {
    return this.#like(whenTyped([this.expr], (frame) => loc(frame, labels)));
  }

  /** Rows and columns by position, as in `{ rows: "10:20", columns: [1] }`. */
  iloc(positions: Positions): this {
    return this.#like(whenKnown([this.expr], (frame) => iloc(frame, positions)));
  }

  /** Rows drawn without replacement, in their own order. */
  sample(options: SampleOptions): this {
    return this.#like(sample(this.expr, options));
  }

  repartition(options: RepartitionOptions): this {
    return this.#like(repartition(this.expr, options));
  }

  getPartition(index: number): this {
    return this.#like(getPartition(this.expr, index));
  }

  /** The columns as an array of their common type. With `lengths`, the rows are counted, so that its chunks are known. */
  toDaskArray(options?: { readonly lengths?: false }): DaskArray<NDArray>;
  toDaskArray(options: { readonly lengths: true } & ComputeOptions): Promise<DaskArray<NDArray>>;
  toDaskArray(options: { readonly lengths?: boolean } & ComputeOptions = {}): Eventually<DaskArray<NDArray>> {
    const { lengths, ...others } = options;
    if (!lengths) {
      refuseOptions("toDaskArray", others, ["scheduler", "numWorkers", "signal"], "lengths: true");
      return new DaskArray(frameToArray(withKnownColumns(this.current), this.isSeries));
    }
    if (hasKnownColumns(this.expr.schema)) return this.values.computeChunkSizes(others);
    return this.persist(others).then(({ values }) => values.computeChunkSizes(others));
  }

  get values(): DaskArray<NDArray> {
    return this.toDaskArray();
  }

  /** A frame's records, or a series' values. */
  toBag(): Bag<Item> {
    return new Bag(frameToBag(new InOrder(this.expr), this.isSeries));
  }

  /** A delayed value for each partition. */
  toDelayed(): Delayed<Result>[] {
    const whole = (at: number): Expr =>
      new Assemble(getPartition(this.expr, at), (expr) => this.assembly(expr as FrameExpr));
    return Array.from({ length: this.npartitions }, (_, at) => new Delayed(whole(at)));
  }

  /** @internal */
  end(which: "head" | "tail", n = 5): this {
    return this.#like(new (which === "head" ? Head : Tail)(this.expr, checkCount("The number of rows", n)));
  }

  #like(expr: FrameExpr): this {
    return this.over(expr) as this;
  }
}
