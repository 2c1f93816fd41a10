// Exact sums of integers and decimals: the sum as it wraps around in 64 bits, and the multiple of 2^64 that this lacks.
import { DaskError } from "../../base/errors.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { type DataType, isLongDecimal } from "../../values/types.ts";
import type { Accumulator } from "./group-accumulators.ts";
import type { Span } from "./group-inputs.ts";
import { GroupStates } from "./group-states.ts";

/** Half the range of int64, which leaves room for the rounding of a bound. */
const NEVER_WRAPS = 2 ** 62;

/** Of int64 or uint64 values. Its states are the two words. */
export class IntegerSumAccumulator implements Accumulator {
  readonly #kind: "int64" | "uint64";
  readonly #state: number;
  /** Few sums ever touch these, so they lie apart from the records. */
  readonly #carries: GroupStates;
  /** No sum's magnitude passes this. */
  #bound = 0;

  constructor(
    protected readonly records: GroupStates,
    protected readonly type: DataType,
  ) {
    this.#kind = type.kind === "uint64" ? type.kind : "int64";
    this.#state = records.declare(this.#kind);
    this.#carries = new GroupStates(records.arena, records.inputs);
    this.#carries.declare(this.#kind);
  }

  get byteLength(): number {
    return this.#carries.byteLength;
  }

  add([column]: readonly Column[], span: Span): void {
    const { arena, inputs, stride } = this.records;
    const [{ exports }, { count, groups }] = [arena, span];
    const [isSigned, isLong] = [this.#kind === "int64", isLongDecimal(column.type)];
    const [ids, values] = [inputs.ids([column], span), inputs.values(column, span)];
    const most =
      count * (isLong ? exports.longMagnitudeBound(count, values) : exports.magnitudeBound(isSigned, count, values));
    this.#bound += most;
    const totals = most < NEVER_WRAPS && inputs.subtotals("sum int64", ids, span, values, isLong ? 16 : 8);
    if (totals) exports.sumIntegers(isSigned, totals.ids, groups, stride, ...this.addresses(groups), totals.values);
    else if (this.#bound < NEVER_WRAPS)
      this.records.scatter("sum int64", this.#state, ids, count, isLong ? inputs.lowWords(values, count) : values);
    else if (!isLong) exports.sumIntegers(isSigned, ids, count, stride, ...this.addresses(groups), values);
    else if (!exports.sumLongIntegers(ids, count, stride, ...this.addresses(groups), values))
      throw new DaskError('A sum of decimals has more than 38 digits. Use astype("float64") first.');
  }

  merge(states: readonly Column[], span: Span): void {
    this.add(states, span);
    if (states.length === 1) return;
    const carried = this.records.inputs.values(states[1], span);
    if (this.records.arena.exports.magnitudeBound(false, span.count, carried) === 0) return;
    this.#carries.reserve(span.groups);
    this.#carries.scatter("sum int64", 0, span.ids, span.count, carried);
  }

  addToOnlyGroup(columns: readonly Column[], span: Span): void {
    const [{ arena, inputs }, [column]] = [this.records, columns];
    if (isLongDecimal(column.type)) return this.add(columns, span);
    const [count, values] = inputs.complete(columns, [inputs.values(column, span)], span);
    this.#bound = Infinity;
    arena.exports.sumAllIntegers(this.#kind === "int64", count, ...this.addresses(1), values);
  }

  finish(length: number, allocate: Allocate): Column[] {
    this.#carries.reserve(length);
    const [wrapped, carries] = [allocate(this.#kind, length), allocate(this.#kind, length)];
    const words = [this.records.read(this.#state, wrapped), this.#carries.read(0, carries)];
    return words.map((values) => ({ type: this.type, length, values }));
  }

  protected addresses(groups: number): [states: number, carries: number] {
    this.#carries.reserve(groups);
    return [this.records.addressOf(this.#state), this.#carries.addressOf(0)];
  }
}

/** Its state is one long decimal, so that a merge checks the digits as any addition does. */
export class DecimalSumAccumulator extends IntegerSumAccumulator {
  override finish(length: number, allocate: Allocate): Column[] {
    const { arena, stride } = this.records;
    const values = arena.output(allocate("int64", 2 * length), (out) =>
      arena.exports.joinCarries(length, stride, ...this.addresses(length), out),
    );
    return [{ type: this.type, length, values }];
  }
}
