import type { Column } from "../../values/column.ts";
import { allocate as allocateFresh } from "../../values/numeric-types.ts";
import type { DataType } from "../../values/types.ts";
import type { IrNode } from "../elementwise/ir.ts";
import { Program } from "../elementwise/program.ts";

/** The values that an expression of input 0 gives for a column's, as a column of `type`. */
export function evaluateColumn(result: IrNode, column: Column, type: DataType, allocate = allocateFresh): Column {
  using program = new Program([result]);
  return { ...column, type, values: program.run([column.values], column.length, allocate)[0] };
}
