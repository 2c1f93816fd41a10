// `cumsum` and `cumprod` of integers. A partition's own total may pass 64 bits where no total from the first row does, so
// totals wrap around, and each group has an estimate in floats beside its total, which tells whether a result is true.
import { DaskError } from "../../base/errors.ts";
import type { Column } from "../../values/column.ts";
import { type DataType, FLOAT64, typeName } from "../../values/types.ts";
import { wideType } from "../elementwise/cast.ts";
import { type Groups, type Runs, RunsArena } from "./window-arena.ts";

export class IntegerTotals {
  /** By group. */
  #estimates = new Float64Array(0);
  #fits = true;

  constructor(
    private readonly fold: "cumsum" | "cumprod",
    private readonly type: DataType,
  ) {}

  /** Folds one run, which may be of mixed groups. Its first `estimated` rows stand for others, which the estimates have. */
  accumulate(runs: Runs, groups: Groups | undefined, estimated: number): Column {
    const [{ column }, kind, count] = [runs, wideType(this.type), groups?.count ?? 1];
    using arena = new RunsArena(runs);
    const [values, estimates] = [arena.copyIn(column.values), arena.copyIn(this.#upTo(count))];
    const totals = [groups ? arena.input(groups.ids) : 0, arena.allocItems(kind, count), count];
    const how = [Number(this.fold === "cumprod"), Number(kind === "int64")];
    this.#fits = !!arena.exports.accumulateIntegers(
      values,
      arena.validity,
      column.length,
      ...totals,
      ...how,
      estimates,
      estimated,
    );
    this.#estimates.set(arena.view("float64", estimates, count) as Float64Array);
    return { ...column, values: arena.read(kind, values) };
  }

  /** Throws unless the last totals are true. */
  check(): void {
    if (this.#fits) return;
    const remedy = this.type.kind === "duration" ? "dt.totalSeconds()" : 'astype("float64")';
    throw new DaskError(`A total of ${this.fold} does not fit in ${typeName(this.type)}. Use ${remedy} first.`);
  }

  /** The estimates of some rows' groups, for a summary. */
  estimatesOf(length: number, ids?: Int32Array): Column {
    return {
      type: FLOAT64,
      length,
      values: Float64Array.from({ length }, (_, row) => this.#estimates[ids?.[row] ?? 0]),
    };
  }

  /** Takes in what `estimatesOf` gave. */
  include({ length, values }: Column, ids?: Int32Array): void {
    for (let row = 0; row < length; row++) {
      const id = ids?.[row] ?? 0;
      if (id >= this.#estimates.length) this.#upTo(id + 1);
      if (this.fold === "cumsum") this.#estimates[id] += values[row] as number;
      else this.#estimates[id] *= values[row] as number;
    }
  }

  #upTo(groups: number): Float64Array {
    if (groups > this.#estimates.length) {
      const grown = new Float64Array(2 * groups).fill(Number(this.fold === "cumprod"));
      grown.set(this.#estimates);
      this.#estimates = grown;
    }
    return this.#estimates.subarray(0, groups);
  }
}
