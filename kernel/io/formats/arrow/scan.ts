// The task that reads one partition.
import { naming } from "../../../base/damage.ts";
import { MIB } from "../../../base/sizes.ts";
import { checkStop } from "../../../base/stop.ts";
import { conform } from "../../../compute/convert/conform.ts";
import { Arena } from "../../../compute/runtime/arena.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { type Sink, Stream } from "../../../graph/stream.ts";
import { columnType } from "../../../values/arrow-types.ts";
import type { Column } from "../../../values/column.ts";
import type { DataType, Field } from "../../../values/types.ts";
import type { FileBatch } from "../../frame-reader.ts";
import { type FileReader, openFile, type StoredFile } from "../../storage/storage.ts";
import { providedColumn } from "../../tables/generated.ts";
import type { Provider } from "../../tables/join.ts";
import { Body } from "./body.ts";
import { ColumnReader } from "./columns.ts";
import { dictionaryBlocks, readDictionary } from "./dictionaries.ts";
import { type BatchBlock, batchOf, readMessage } from "./messages.ts";
import type { StoredField } from "./schema.ts";

export const FORMAT = "an Arrow file";

export interface StoredColumn extends Field {
  readonly field: StoredField;
  /** The next of the file's fields, whose buffers begin where this one's end. */
  readonly next: StoredField | undefined;
}

/** Some rows of one record batch. */
export interface Run {
  readonly batch: BatchBlock;
  readonly start: number;
  readonly end: number;
  /** The position of the batch's first row in its file. */
  readonly firstRow: number;
}

/** A partition: some rows of one file. */
export interface FilePart {
  readonly file: StoredFile;
  readonly position: number;
  /** One for each field. */
  readonly providers: readonly Provider<StoredColumn>[];
  readonly runs: readonly Run[];
}

/** A batch that is passed on has at most these, so that it stays in the cache. */
const BATCH_ROWS = 65_536;
const BATCH_BYTES = 4 * MIB;
const FEWEST_ROWS = 1024;

/** A partition whose file a filter has ruled out has no part. */
export const READ_ARROW = defineOperation<readonly DataType[], FilePart | undefined>(
  "read-arrow",
  ({ params: types, arg: part }) =>
    new Stream<FileBatch>(async (sink) => {
      if (!part) return;
      using reader = openFile(part.file);
      using forRun = new Arena();
      await new PartScan(reader, part, types, forRun, forRun.child()).drain(sink);
    }),
);

class PartScan {
  /** By id, the last dictionary that was read. Batches that share one get the very same column. */
  readonly #dictionaries = new Map<number, { start: number; column: Column }>();

  constructor(
    readonly reader: FileReader,
    readonly part: FilePart,
    readonly types: readonly DataType[],
    readonly forRun: Arena,
    readonly forBatch: Arena,
  ) {}

  async drain(sink: Sink<FileBatch>): Promise<void> {
    for (const run of this.part.runs) {
      const { columns, step } = await this.#naming(() => this.#open(run));
      for (let start = run.start; start < run.end; start += step) {
        checkStop();
        this.forBatch.clear();
        const length = Math.min(step, run.end - start);
        const read = await this.#naming(() => this.#read(columns, run, start, length));
        if (!sink({ length, columns: read, file: this.part.position })) return;
      }
    }
  }

  #naming<T>(read: () => Promise<T>): Promise<T> {
    return naming(this.part.file.path, FORMAT, read);
  }

  async #open({ batch, start, end }: Run): Promise<{ columns: ColumnReader | undefined; step: number }> {
    const stored = this.part.providers.flatMap((provider) => (provider.kind === "stored" ? [provider.column] : []));
    if (stored.length === 0) return { columns: undefined, step: BATCH_ROWS };
    this.forRun.clear();
    const body = new Body(this.reader, batch, batchOf(await readMessage(this.reader, batch)), this.forRun.workspace);
    const ranges = stored.map(({ field, next }) => body.rangeOf(field, next));
    const bytes = ranges.reduce((total, { length }) => total + length, 0);
    const fitting = 8 * Math.ceil((batch.rows * BATCH_BYTES) / bytes / 8);
    const step = Math.min(BATCH_ROWS, Math.max(fitting, stored.length > 8 ? FEWEST_ROWS : 8));
    // Slices of a longer batch are read here and there, and each is large.
    if (body.isCompressed || (end - start === batch.rows && batch.rows <= step)) {
      for (const range of ranges) this.reader.willRead(range.start, range.start + range.length);
    }
    return {
      columns: new ColumnReader(body, this.forBatch.workspace, (field) => this.#dictionary(field, batch)),
      step,
    };
  }

  async #read(columns: ColumnReader | undefined, run: Run, start: number, length: number): Promise<Column[]> {
    const read: Column[] = [];
    for (const [at, provider] of this.part.providers.entries()) {
      if (provider.kind === "stored") {
        const { field, type } = provider.column;
        read.push(conform(await (columns as ColumnReader).read(field, start, length), type, this.types[at]));
      } else {
        read.push(providedColumn(provider, this.types[at], run.firstRow + start, length));
      }
    }
    return read;
  }

  async #dictionary(field: StoredField, batch: BatchBlock): Promise<Column> {
    const [id, start] = [field.dictionaryId as number, dictionaryBlocks(field, batch).at(0)?.start ?? -1];
    const known = this.#dictionaries.get(id);
    if (known?.start === start && known.column.type.kind === columnType(field).kind) return known.column;
    const column = await readDictionary(this.reader, field, batch);
    this.#dictionaries.set(id, { start, column });
    return column;
  }
}
