// The task that reads one partition.
import { Disproved, quote } from "../../base/errors.ts";
import { checkStop } from "../../base/stop.ts";
import { defineOperation } from "../../graph/operation.ts";
import { type Sink, Stream } from "../../graph/stream.ts";
import type { Batch, Column } from "../../values/column.ts";
import type { Field } from "../../values/types.ts";
import { type FileReader, openFile, type StoredFile } from "../storage.ts";
import { conform, Int96Overflow } from "./conform.ts";
import { Cursor } from "./cursor.ts";
import type { Provider } from "./dataset.ts";
import { Engine } from "./engine.ts";
import { readingFile } from "./footer.ts";
import type { Chunk } from "./format.ts";
import { constantColumn, rangeColumn } from "./generated.ts";

interface ScanParams {
  readonly fields: readonly Field[];
  /** The guess that INT96 times fit in nanoseconds, while it stands. */
  readonly guess: string | undefined;
}

export interface ScanArg {
  readonly file: StoredFile;
  readonly firstRow: number;
  /** One for each field. */
  readonly providers: readonly Provider[];
  readonly groups: readonly Group[];
}

interface Group {
  readonly rows: number;
  /** For each field, the chunks of its leaves. */
  readonly chunks: readonly (readonly Chunk[])[];
}

const BATCH_ROWS = 65_536;
/** About how many values all of a task's columns hold decoded at once. */
const DECODED_VALUES = 2 ** 22;

export const READ_PARQUET = defineOperation<ScanParams, ScanArg>(
  "read-parquet",
  ({ params, arg }) => new Stream<Batch>((sink) => scanPartition(params, arg, sink)),
);

async function scanPartition(params: ScanParams, arg: ScanArg, sink: Sink<Batch>): Promise<void> {
  using reader = openFile(arg.file);
  using engine = arg.providers.some((provider) => provider.kind === "stored") ? new Engine() : undefined;
  let row = arg.firstRow;
  for (const group of arg.groups) {
    using columns = new GroupColumns(params, arg.providers, group, reader, engine);
    for (const end = row + group.rows; row < end;) {
      checkStop();
      const batch = await columns.next(row, Math.min(end - row, BATCH_ROWS));
      if (!sink(batch)) return;
      row += batch.length;
    }
  }
}

class GroupColumns implements Disposable {
  readonly #cursors: (Cursor | undefined)[];

  constructor(
    readonly params: ScanParams,
    readonly providers: readonly Provider[],
    { rows, chunks }: Group,
    readonly reader: FileReader,
    engine: Engine | undefined,
  ) {
    const longestRun = DECODED_VALUES / providers.length;
    this.#cursors = providers.map((provider, i) => {
      if (!engine || provider.kind !== "stored") return undefined;
      const { elements, type } = provider.column;
      const isText = type.kind === "string";
      return new Cursor(engine, reader, { elements, chunks: chunks[i], rows, isText, longestRun });
    });
  }

  /** Every cursor is filled before any gives a view, since decoding may move the memory. */
  async next(row: number, most: number): Promise<Batch> {
    let length = most;
    for (const [i, cursor] of this.#cursors.entries()) {
      if (cursor) length = Math.min(length, await this.#reading(i, () => cursor.fill()));
    }
    return { length, columns: this.providers.map((_, i) => this.#reading(i, () => this.#column(i, row, length))) };
  }

  #column(i: number, row: number, length: number): Column {
    const provider = this.providers[i];
    const { type } = this.params.fields[i];
    if (provider.kind === "range") return conform(rangeColumn(provider.range, row, length), { kind: "int64" }, type);
    if (provider.kind === "constant") return constantColumn(provider.value, type, length);
    try {
      return conform((this.#cursors[i] as Cursor).take(length), provider.column.type, type);
    } catch (error) {
      throw error instanceof Int96Overflow && this.params.guess ? new Disproved(this.params.guess, null) : error;
    }
  }

  #reading<T>(i: number, read: () => T): T {
    return readingFile(this.reader.file, `column ${quote(this.params.fields[i].name)}`, read);
  }

  [Symbol.dispose](): void {
    for (const cursor of this.#cursors) cursor?.[Symbol.dispose]();
  }
}
