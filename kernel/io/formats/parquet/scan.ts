// The task that reads one partition.
import { Disproved, quote } from "../../../base/errors.ts";
import { MIB } from "../../../base/sizes.ts";
import { checkStop } from "../../../base/stop.ts";
import { conform, TimeOverflow } from "../../../compute/convert/conform.ts";
import { labelType } from "../../../compute/convert/ordered.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { type Sink, Stream } from "../../../graph/stream.ts";
import type { Column } from "../../../values/column.ts";
import type { Field } from "../../../values/types.ts";
import type { FileBatch } from "../../frame-reader.ts";
import { type FileReader, openFile, type StoredFile } from "../../storage/storage.ts";
import { providedColumn } from "../../tables/generated.ts";
import type { Provider } from "../../tables/join.ts";
import type { Run, Runs, Tools } from "./column-runs.ts";
import type { StoredColumn } from "./columns.ts";
import { Engine } from "./engine.ts";
import { FlatRuns } from "./flat-runs.ts";
import { blame } from "./footer.ts";
import { REPETITION } from "./format.ts";
import { pageArena, type PageArena } from "./kernels.ts";
import { NestedRuns } from "./nested-runs.ts";
import type { Pages } from "./pages.ts";

interface ScanParams {
  readonly fields: readonly Field[];
  /** The guess that INT96 times fit in nanoseconds, while it stands. */
  readonly guess: string | undefined;
}

export interface FileRows {
  readonly file: StoredFile;
  /** The file's position in the dataset. */
  readonly position: number;
  /** One for each field. */
  readonly providers: readonly Provider<StoredColumn>[];
  readonly groups: readonly GroupRows[];
}

export interface GroupRows {
  /** Where the row group starts in its file. */
  readonly firstRow: number;
  readonly rows: number;
  /** Which of those are wanted. */
  readonly start: number;
  readonly end: number;
  /** For each field, the chunks of its leaves. */
  readonly chunks: readonly (readonly Pages[])[];
}

const BATCH_ROWS = 65_536;
/** About how much all of a task's columns hold decoded at once. */
const DECODED_BYTES = 32 * MIB;

export const READ_PARQUET = defineOperation<ScanParams, readonly FileRows[]>("read-parquet", ({ params, arg }) =>
  scanFiles(params, arg),
);

export function scanFiles(params: ScanParams, files: readonly FileRows[]): Stream<FileBatch> {
  return Stream.concat(files.map((rows) => new Stream<FileBatch>((sink) => scanFile(params, rows, sink))));
}

async function scanFile(params: ScanParams, arg: FileRows, sink: Sink<FileBatch>): Promise<void> {
  using reader = openFile(arg.file);
  for (const { start, end } of arg.groups.flatMap((group) => group.chunks.flat())) reader.willRead(start, end);
  using engine = arg.providers.some((provider) => provider.kind === "stored") ? new Engine() : undefined;
  for (const group of arg.groups) {
    using columns = new GroupColumns(params, arg.providers, group, reader, engine);
    for (let row = group.firstRow + group.start, end = group.firstRow + group.end; row < end;) {
      checkStop();
      const length = await columns.fill(Math.min(end - row, BATCH_ROWS));
      if (!sink({ length, columns: columns.take(row, length), file: arg.position })) return;
      row += length;
    }
  }
}

interface Cursor {
  readonly runs: Runs;
  run?: Run;
  /** How many rows of the run have been given or skipped. */
  used: number;
}

class GroupColumns implements Disposable {
  readonly #cursors: (Cursor | undefined)[];
  #arena: PageArena | undefined;

  constructor(
    readonly params: ScanParams,
    readonly providers: readonly Provider<StoredColumn>[],
    { rows, start, end, chunks }: GroupRows,
    readonly reader: FileReader,
    engine: Engine | undefined,
  ) {
    const tools: Tools | undefined = engine && {
      reader,
      engine,
      arena: () => (this.#arena ??= pageArena()),
    };
    const largestRun = DECODED_BYTES / providers.length;
    this.#cursors = providers.map((provider, i) => {
      if (!tools || provider.kind !== "stored") return undefined;
      const { elements, type } = provider.column;
      const isFlat = elements.length === 1 && elements[0].repetition !== REPETITION.repeated;
      const isText = labelType(type).kind === "string";
      const column = { elements, leaves: chunks[i], rows, start, end, isText, largestRun };
      return { runs: isFlat ? new FlatRuns(tools, column) : new NestedRuns(tools, column), used: 0 };
    });
  }

  /** Tells how many rows every column has ready. Decoding may move the memory, so it all comes before any view. */
  async fill(most: number): Promise<number> {
    for (let i = 0; i < this.#cursors.length; i++) {
      const cursor = this.#cursors[i];
      if (!cursor) continue;
      if (!cursor.run || cursor.used === cursor.run.length) {
        checkStop();
        cursor.run?.[Symbol.dispose]();
        cursor.run = undefined;
        cursor.run = await cursor.runs.next().catch((error: unknown) => this.#fail(i, error));
        cursor.used = cursor.runs.skipped;
      }
      most = Math.min(most, cursor.run.length - cursor.used);
    }
    return most;
  }

  /** The rows are copied out of parquet-wasm's memory here, or else each kernel that read them would do so. */
  take(row: number, length: number): readonly Column[] {
    return this.providers.map((provider, i) => {
      const { type } = this.params.fields[i];
      try {
        if (provider.kind !== "stored") return providedColumn(provider, type, row, length);
        const cursor = this.#cursors[i] as Required<Cursor>;
        cursor.used += length;
        return conform(cursor.run.column(cursor.used - length, length), provider.column.type, type);
      } catch (error) {
        return this.#fail(i, error);
      }
    });
  }

  #fail(i: number, error: unknown): never {
    const { guess, fields } = this.params;
    if (error instanceof TimeOverflow && guess) throw new Disproved(guess, null);
    throw blame(this.reader.file, `column ${quote(fields[i].name)}`, error);
  }

  [Symbol.dispose](): void {
    for (const cursor of this.#cursors) cursor?.run?.[Symbol.dispose]();
    this.#arena?.[Symbol.dispose]();
  }
}
