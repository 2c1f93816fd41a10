// Reads the values that a column's codes stand for.
import { declaredOrder } from "../../../compute/convert/ordered.ts";
import { columnToList } from "../../../compute/convert/to-values.ts";
import { concatBatches } from "../../../compute/select/concat.ts";
import { privateWorkspace } from "../../../memory/tree.ts";
import { columnType } from "../../../values/arrow-types.ts";
import type { Column } from "../../../values/column.ts";
import type { DataType } from "../../../values/types.ts";
import type { FileReader } from "../../storage/storage.ts";
import { Body } from "./body.ts";
import { ColumnReader } from "./columns.ts";
import { type BatchBlock, batchOf, type Block, readMessage, rowsIn } from "./messages.ts";
import type { StoredField } from "./schema.ts";

/** The batches that make up a field's dictionary. A column that is all missing need have none yet. */
export function dictionaryBlocks({ dictionaryId }: StoredField, batch: BatchBlock): readonly Block[] {
  return batch.dictionaries.find(({ id }) => id === dictionaryId)?.blocks ?? [];
}

export async function readDictionary(reader: FileReader, field: StoredField, batch: BatchBlock): Promise<Column> {
  const values = field.dictionary as StoredField;
  const pieces: Column[] = [];
  for (const block of dictionaryBlocks(field, batch)) {
    const data = batchOf(await readMessage(reader, block));
    const body = new Body(reader, block, data, privateWorkspace);
    const columns = new ColumnReader(body, privateWorkspace, (inner) => readDictionary(reader, inner, batch));
    pieces.push(await columns.read(values, 0, rowsIn(data)));
  }
  const batches = pieces.map((column) => ({ length: column.length, columns: [column] }));
  return pieces.length === 1 ? pieces[0] : concatBatches(batches, [columnType(values)]).columns[0];
}

/** The type of a column that was declared as an ordered category. A stream may replace its dictionary. */
export async function readOrder(
  reader: FileReader,
  field: StoredField,
  batches: readonly BatchBlock[],
): Promise<DataType> {
  const users = new Map(batches.map((batch) => [dictionaryBlocks(field, batch).at(0), batch]));
  const dictionaries = [];
  for (const batch of users.values()) dictionaries.push(columnToList(await readDictionary(reader, field, batch)));
  return declaredOrder(field, dictionaries);
}
