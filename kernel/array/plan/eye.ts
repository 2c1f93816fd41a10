import { checkCount, DaskError } from "../../base/errors.ts";
import { apply, cast } from "../../compute/elementwise/ir.ts";
import { checkType } from "../../values/ndarray.ts";
import { checkShape } from "../../values/shape.ts";
import { mapValues } from "./blockwise.ts";
import { normalizeChunks } from "./chunks.ts";
import { type CreateOptions, positions } from "./creation.ts";
import type { ArrayExpr } from "./expr.ts";

export interface EyeOptions extends CreateOptions {
  /** The number of columns. By default, that of the rows. */
  readonly m?: number;
  /** Which diagonal has the ones: positive is above the main one. */
  readonly k?: number;
}

export function eye(n: number, options: EyeOptions = {}): ArrayExpr {
  const { m = n, k = 0, dtype = "float64" } = options;
  if (!Number.isSafeInteger(k)) throw new DaskError(`k must be a whole number, not ${String(k)}.`);
  const shape = checkShape("shape", [checkCount("n", n), checkCount("m", m)]);
  const [rows, columns] = normalizeChunks(options.chunks, shape, checkType(dtype));
  const indices = [positions([n, 1], [rows.sizes(), -1]), positions([m], [columns.sizes()])];
  return mapValues("eye", indices, ([row, column]) => cast(apply("eq", [apply("add", [row, k]), column]), dtype));
}
