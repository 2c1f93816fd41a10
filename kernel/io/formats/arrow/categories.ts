// One dictionary for all the batches of a category column, as a file must have it.
import { columnFromList } from "../../../compute/convert/from-values.ts";
import { GroupTable } from "../../../compute/hash/group-table.ts";
import type { Arena } from "../../../compute/runtime/arena.ts";
import { ColumnBuilder } from "../../../compute/select/column-builder.ts";
import { mapThrough } from "../../../compute/select/rows.ts";
import { isValid } from "../../../compute/select/validity.ts";
import type { Column } from "../../../values/column.ts";
import { allocate } from "../../../values/numeric-types.ts";
import { type DataType, INT32, STRING } from "../../../values/types.ts";

/** It has only the values that occur, in the order in which they first do, unless the category has an order. */
export class Categories {
  readonly values = new ColumnBuilder(STRING);
  readonly #table: GroupTable;
  /** By the table's id. A missing value has an id too, but no entry in the dictionary. */
  readonly #codes = new ColumnBuilder(INT32);

  constructor(
    readonly type: DataType,
    arena: Arena,
  ) {
    this.#table = new GroupTable(arena, [STRING]);
    if (type.kind === "ordered") this.values.append(columnFromList(type.categories, STRING));
  }

  /** Gives a column of int32 codes. */
  encode(column: Column): Column {
    if (this.type.kind === "ordered") return column;
    const { length, validity } = column;
    const { ids, firstRows } = this.#table.number({ length, columns: [column] }, allocate);
    let next = this.values.length;
    const codes = firstRows.map((row) => (isValid(column, row) ? next++ : 0));
    this.#codes.append({ type: INT32, length: codes.length, values: codes });
    this.values.append(
      { ...column, validity: undefined },
      firstRows.filter((row) => isValid(column, row)),
    );
    return { type: INT32, length, validity, values: mapThrough(ids, this.#codes.finish().values as Int32Array) };
  }
}
