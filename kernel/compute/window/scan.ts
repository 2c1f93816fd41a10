// Running sums, products and extremes, of a column and of an array's block.
import { DaskError } from "../../base/errors.ts";
import { checkStop } from "../../base/stop.ts";
import type { Column } from "../../values/column.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import { type DataType, FLOAT64, isLongDecimal, typeName } from "../../values/types.ts";
import { castColumn, wideType } from "../elementwise/cast.ts";
import { converterTo } from "../elementwise/ir.ts";
import { Arena } from "../runtime/arena.ts";
import { validityInput, valuesInput } from "../runtime/column-inputs.ts";
import { Operand } from "../runtime/operand.ts";
import { allocateTile, TILE, typeCode } from "../runtime/tiles.ts";
import { take } from "../select/take.ts";
import type { WindowKernels } from "./kernels.ts";
import type { Groups, Runs } from "./window-input.ts";

const SCAN_OPS = ["cumsum", "cumprod", "cummax", "cummin"] as const;

export type ScanOp = (typeof SCAN_OPS)[number];
export type TotalOp = "cumsum" | "cumprod";

export const IDENTITIES = { cumsum: 0, cumprod: 1 };

/** In place of a type's code. */
const DECIMAL = -1;

function scanned(
  { column, allocate }: Runs,
  op: ScanOp,
  groups?: Groups,
  estimates?: Float64Array,
  estimated = 0,
): [Column, fits: boolean] {
  using arena = new Arena<WindowKernels>();
  const { type, length } = column;
  const kind = isLongDecimal(type) ? undefined : wideType(type);
  const wide = kind ? castColumn(column, { kind }, allocate) : column;
  const [words, count] = [kind ? 1 : 2, groups?.count ?? 1];
  const how = [kind ? typeCode(kind) : DECIMAL, SCAN_OPS.indexOf(op)];
  const rows = [valuesInput(arena, wide, 0, length), validityInput(arena, wide, 0, length)];
  const totals = [groups ? arena.input(groups.ids) : 0, arena.alloc(8 * words * count), count];
  const running = estimates ? arena.copyIn(estimates) : 0;
  let fits = true;
  const values = arena.output(allocate(kind ?? "int64", words * length), (out) => {
    fits = arena.exports.scanColumn(...how, length, out, ...rows, ...totals, running, estimated) !== 0;
  });
  if (estimates) arena.copyOut(running, estimates);
  return [kind ? castColumn({ ...wide, values }, type, allocate) : { ...column, values }, fits];
}

/** Scans one run, which may be of mixed groups. A result is missing exactly where its value is, so it may be NaN. */
export function scanColumn(runs: Runs, op: ScanOp, groups?: Groups): Column {
  const [results, fits] = scanned(runs, op, groups);
  if (!fits) throw new DaskError('A sum of decimals has more than 38 digits. Use astype("float64") first.');
  return results;
}

/**
 * Scans integers. A partition's own total may pass 64 bits where no total from the first row does, so totals wrap around,
 * and each group has an estimate in floats beside its total, which tells whether a result is true.
 */
export class IntegerTotals {
  /** By group. */
  #estimates = new Float64Array(0);
  #fits = true;

  constructor(
    private readonly op: TotalOp,
    private readonly type: DataType,
  ) {}

  /** As `scanColumn`. The first `estimated` rows stand for others, which the estimates have. */
  scan(runs: Runs, groups: Groups | undefined, estimated: number): Column {
    const [results, fits] = scanned(runs, this.op, groups, this.#upTo(groups?.count ?? 1), estimated);
    this.#fits = fits;
    return results;
  }

  /** Throws unless the last totals are true. */
  check(): void {
    if (this.#fits) return;
    const remedy = this.type.kind === "duration" ? "dt.totalSeconds()" : 'astype("float64")';
    throw new DaskError(`A total of ${this.op} does not fit in ${typeName(this.type)}. Use ${remedy} first.`);
  }

  /** The estimates of some rows' groups, for a summary. */
  estimatesOf(length: number, ids: Int32Array = new Int32Array(length)): Column {
    return take({ type: FLOAT64, length: this.#estimates.length, values: this.#estimates }, ids.subarray(0, length));
  }

  /** Takes in what `estimatesOf` gave. */
  include({ length, values }: Column, ids?: Int32Array): void {
    for (let row = 0; row < length; row++) {
      const id = ids?.[row] ?? 0;
      if (id >= this.#estimates.length) this.#upTo(id + 1);
      if (this.op === "cumsum") this.#estimates[id] += values[row] as number;
      else this.#estimates[id] *= values[row] as number;
    }
  }

  #upTo(groups: number): Float64Array {
    if (groups > this.#estimates.length) {
      const grown = new Float64Array(2 * groups).fill(IDENTITIES[this.op]);
      grown.set(this.#estimates);
      this.#estimates = grown;
    }
    return this.#estimates.subarray(0, groups);
  }
}

export interface BlockScan {
  readonly name: TotalOp;
  readonly dtype: NumericType;
  /** Whether only the last running value of each lane is wanted. */
  readonly isTotal: boolean;
}

/**
 * Scans down the rows of each slab, and returns `block`.
 * @param starts The values that the lanes start from.
 */
export function scanBlock(
  { name, dtype, isTotal }: BlockScan,
  [slabs, rows, width]: readonly number[],
  [values, starts]: readonly [values: TypedArray, starts?: TypedArray],
  block: TypedArray,
): TypedArray {
  const identity = converterTo(dtype)(IDENTITIES[name]) as never;
  if (values.length === 0) return block.fill(identity);

  using arena = new Arena<WindowKernels>();
  const [source, target] = [new Operand(arena, values), new Operand(arena, block)];
  const [initial, running] = [starts && new Operand(arena, starts), allocateTile(arena)];
  const identities = arena.view(dtype, running, TILE);
  // A tile is part of a row, or some rows of a slab, or some slabs.
  const rowStep = Math.max(1, Math.floor(TILE / width));
  const slabStep = Math.max(1, Math.floor(rowStep / rows));
  const [code, op, discarded] = [typeCode(dtype), SCAN_OPS.indexOf(name), allocateTile(arena)];

  function scanLanes(slab: number, slabCount: number, column: number, columns: number): void {
    const [firstLane, lanes] = [slab * width + column, slabCount * columns];
    if (initial) initial.load(running, firstLane, lanes);
    else identities.fill(identity, 0, lanes);
    for (let row = 0; row < rows; row += rowStep) {
      checkStop();
      const rowCount = Math.min(rowStep, rows - row);
      const first = (slab * rows + row) * width + column;
      const count = lanes * rowCount;
      const out = isTotal ? discarded : target.target(first, count);
      arena.exports.scanLanes(code, op, count, out, source.read(first, count), running, rowCount, columns);
      if (!isTotal) target.store(out, first, count);
    }
    if (isTotal) target.store(running, firstLane, lanes);
  }

  for (let slab = 0; slab < slabs; slab += slabStep) {
    for (let column = 0; column < width; column += TILE) {
      scanLanes(slab, Math.min(slabStep, slabs - slab), column, Math.min(TILE, width - column));
    }
  }
  return block;
}
