// Splits a partition into a file for each value of its keys. Rows are gathered and then sorted by value. When too many
// have gathered, each value's are encoded as a piece into one temporary file. So memory and open files are bounded,
// however many values there are.
import { closeSync } from "node:fs";
import { DaskError, quote } from "../../base/errors.ts";
import { formatCount, MIB } from "../../base/sizes.ts";
import { checkStop } from "../../base/stop.ts";
import { displayColumn } from "../../compute/convert/display.ts";
import { GroupTable } from "../../compute/hash/group-table.ts";
import { Arena, withScratch } from "../../compute/runtime/arena.ts";
import { BatchBuilder, ColumnBuilder } from "../../compute/select/concat.ts";
import { rowsByNumber } from "../../compute/select/rows.ts";
import { sliceRows } from "../../compute/select/slice.ts";
import { take, takeRows } from "../../compute/select/take.ts";
import { openSpillFile, readSpilled, writeSpilled } from "../../memory/spill.ts";
import type { Batch } from "../../values/column.ts";
import { allocate } from "../../values/numeric-types.ts";
import { type Field, INT32 } from "../../values/types.ts";
import { type Output, stageFile } from "../commit/output.ts";
import type { Job, Piece } from "../commit/part-writer.ts";
import type { Encoding, FrameFormat } from "../frame-format.ts";
import { mapAtOnce } from "../storage/backends/requests.ts";
import { folderName } from "./folders.ts";

export interface SplitJob<Params> extends Job<Encoding<Params>> {
  /** The keys' positions in a batch. */
  readonly keys: readonly number[];
  readonly fields: readonly Field[];
}

export interface SplitFile {
  /** In the staging folder. */
  readonly name: string;
  readonly values: readonly (string | null)[];
}

/** A piece in the temporary file. */
interface Spilled<Summary> extends Piece<Summary> {
  readonly end: number;
}

const MOST_VALUES = 100_000;
const GATHERED_BYTES = 32 * MIB;
const BATCH_ROWS = 65_536;
const FILES_AT_ONCE = 8;
const COPIED_AT_ONCE = MIB;

export class Splitter<Params, Summary> implements Disposable {
  readonly #arena = new Arena();
  readonly #groupTable: GroupTable;
  readonly #rows: BatchBuilder;
  readonly #ids = new ColumnBuilder(INT32);
  readonly #groups: { readonly values: (string | null)[]; readonly spilled: Spilled<Summary>[] }[] = [];
  #spill: number | undefined;
  #spillSize = 0;

  /** @param task Makes the files' names differ from other tasks'. */
  constructor(
    readonly format: FrameFormat<Params, Summary>,
    readonly job: SplitJob<Params>,
    readonly task: number,
  ) {
    this.#groupTable = new GroupTable(
      this.#arena,
      job.fields.map(({ type }) => type),
    );
    this.#rows = new BatchBuilder(job.params.schema.fields.map(({ type }) => type));
  }

  add(batch: Batch): void {
    const { keys } = this.job;
    for (let start = 0; start < batch.length; start += BATCH_ROWS) {
      const { length, columns } = sliceRows(batch, start, Math.min(batch.length, start + BATCH_ROWS));
      const keyColumns = { length, columns: keys.map((at) => columns[at]) };
      withScratch((allocate) => {
        const { ids, firstRows } = this.#groupTable.number(keyColumns, allocate);
        if (firstRows.length > 0) this.#addGroups(keyColumns, firstRows);
        this.#ids.append({ type: INT32, length, values: ids });
      });
      this.#rows.append({ length, columns: columns.filter((_, at) => !keys.includes(at)) });
      if (this.#rows.byteLength + this.#ids.byteLength >= GATHERED_BYTES) this.#spillGathered();
    }
  }

  async finish(): Promise<SplitFile[]> {
    const gathered = this.#gathered();
    const { format, job } = this;
    const { schema, own } = job.params;
    const files = this.#groups.flatMap(({ values, spilled }, id) => {
      const rows = gathered.rowsOf(id);
      if (spilled.length === 0 || !format.isOnePiece?.(schema)) return [{ values, spilled, rows }];
      const each = spilled.map((piece) => ({ values, spilled: [piece], rows: rows.subarray(0, 0) }));
      return rows.length > 0 ? [...each, { values, spilled: [], rows }] : each;
    });
    return await mapAtOnce(files, FILES_AT_ONCE, async ({ values, spilled, rows }, at) => {
      const name = `${this.task}-${at}`;
      const fill = (output: Output): void => {
        output.write(format.head?.(schema, own));
        const pieces = spilled.map((piece) => this.#copySpilled(piece, output));
        if (rows.length > 0 || pieces.length === 0)
          pieces.push({ start: output.size, summary: this.#encode(gathered.batch, rows, output.write) });
        output.write(format.tail?.(schema, own, pieces));
      };
      await stageFile(job.staging, name, fill, job.isGzip);
      return { name, values };
    });
  }

  /** Makes `finish` write a file with no rows, whose keys are missing. */
  addEmptyGroup(): void {
    this.#groups.push({ values: this.job.keys.map(() => null), spilled: [] });
  }

  /** Ids are given in order of first appearance. */
  #addGroups({ columns }: Batch, firstRows: Int32Array): void {
    const { fields } = this.job;
    if (this.#groupTable.count > MOST_VALUES) {
      throw new DaskError(
        `partitionOn would make more than the limit of ${formatCount(MOST_VALUES)} folders from one partition. ` +
          `Choose columns with fewer values than ${fields.map(({ name }) => quote(name)).join(", ")}.`,
      );
    }
    const texts = columns.map((column) => displayColumn(take(column, firstRows)));
    for (const at of firstRows.keys()) {
      const values = texts.map((text) => text[at]);
      // This refuses a value that is too long before the rest is written.
      values.forEach((value, key) => folderName([fields[key].name, value]));
      this.#groups.push({ values, spilled: [] });
    }
  }

  #gathered(): { batch: Batch; rowsOf: (id: number) => Int32Array } {
    const ids = this.#ids.finish().values as Int32Array;
    const { rows, starts } = rowsByNumber(ids, this.#groups.length, allocate);
    return { batch: this.#rows.finish(), rowsOf: (id) => rows.subarray(starts[id], starts[id + 1]) };
  }

  #spillGathered(): void {
    const spill = (this.#spill ??= openSpillFile());
    const { batch, rowsOf } = this.#gathered();
    for (const [id, { spilled }] of this.#groups.entries()) {
      if (rowsOf(id).length === 0) continue;
      const start = this.#spillSize;
      const summary = this.#encode(batch, rowsOf(id), (bytes) => {
        writeSpilled(spill, this.#spillSize, bytes);
        this.#spillSize += bytes.length;
      });
      spilled.push({ start, end: this.#spillSize, summary });
    }
    this.#rows.clear();
    this.#ids.clear();
  }

  #encode(batch: Batch, rows: Int32Array, write: (bytes: Uint8Array) => void): Summary {
    const { schema, own } = this.job.params;
    using encoder = this.format.encoder(schema, own, write);
    for (let start = 0; start < rows.length; start += BATCH_ROWS) {
      checkStop();
      encoder.add(takeRows(batch, rows.subarray(start, start + BATCH_ROWS)));
    }
    return encoder.finish();
  }

  #copySpilled({ start, end, summary }: Spilled<Summary>, output: Output): Piece<Summary> {
    const piece = { start: output.size, summary };
    const buffer = Buffer.allocUnsafe(Math.min(end - start, COPIED_AT_ONCE));
    for (let position = start; position < end; position += buffer.length) {
      checkStop();
      const bytes = buffer.subarray(0, end - position);
      readSpilled(this.#spill as number, position, bytes);
      output.write(bytes);
    }
    return piece;
  }

  [Symbol.dispose](): void {
    this.#arena[Symbol.dispose]();
    if (this.#spill !== undefined) closeSync(this.#spill);
  }
}
