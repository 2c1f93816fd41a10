// The task that reads one partition.
import { Disproved, quote } from "../../../base/errors.ts";
import { MIB } from "../../../base/sizes.ts";
import { checkStop } from "../../../base/stop.ts";
import { missingColumn } from "../../../compute/convert/arrow-columns.ts";
import { conform, TimeOverflow } from "../../../compute/convert/conform.ts";
import type { Bound } from "../../../frame/expr/bound.ts";
import { Predicate } from "../../../frame/expr/predicate.ts";
import { operandsFirst } from "../../../frame/expr/walk.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { type Sink, Stream } from "../../../graph/stream.ts";
import type { Column } from "../../../values/column.ts";
import type { Field } from "../../../values/types.ts";
import type { FileBatch } from "../../frame-reader.ts";
import { type FileReader, openFile, type StoredFile } from "../../storage/storage.ts";
import { providedColumn } from "../../tables/generated.ts";
import type { Provider } from "../../tables/join.ts";
import { type ColumnReader, countBelow, type Selection, selectedFrom } from "./column-reader.ts";
import type { StoredColumn } from "./columns.ts";
import { Engine } from "./engine.ts";
import { FlatReader } from "./flat-reader.ts";
import { blame } from "./footer.ts";
import { PHYSICAL, REPETITION } from "./format.ts";
import { pageArena } from "./kernels.ts";
import { NestedReader } from "./nested-reader.ts";
import type { Pages } from "./pages.ts";

interface ScanParams {
  /** Those that it gives come first, and then those that only the condition reads. */
  readonly fields: readonly Field[];
  readonly outputs: number;
  readonly condition?: Bound;
  /** The guess that INT96 times fit in nanoseconds, while it stands. */
  readonly guess?: string;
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

/** Batches double in length, so that `head` decodes little and a long scan makes few calls. */
const [FIRST_BATCH_ROWS, MOST_BATCH_ROWS] = [32_768, 262_144];
/** About how much all of a task's columns hold decoded at once. */
const DECODED_BYTES = 32 * MIB;

export const READ_PARQUET = defineOperation<ScanParams, readonly FileRows[]>("read-parquet", ({ params, arg }) =>
  scanFiles(params, arg),
);

export function scanFiles(params: ScanParams, files: readonly FileRows[]): Stream<FileBatch> {
  return new Stream(async (sink) => {
    using scan = new Scan(params, sink);
    for (const file of files) if (!(await scan.readFile(file))) return;
  });
}

class Scan implements Disposable {
  /** What the condition needs for some rows, and what is handed on of them. */
  readonly #arena = pageArena();
  readonly #batchArena = this.#arena.child();
  readonly #predicate: Predicate | undefined;
  readonly #tested: readonly number[];
  readonly #outputs: readonly number[];
  #batchRows = FIRST_BATCH_ROWS;
  #engine: Engine | undefined;
  #file!: FileRows;
  #group!: GroupRows;
  /** Of the current row group. There is none for a column that the file does not store. */
  readonly #readers: (ColumnReader | undefined)[] = [];

  constructor(
    readonly params: ScanParams,
    readonly sink: Sink<FileBatch>,
  ) {
    const { condition, outputs } = params;
    this.#predicate = condition && new Predicate(condition);
    this.#tested = condition
      ? operandsFirst(condition).flatMap((node) => (node.kind === "field" ? [node.index] : []))
      : [];
    this.#outputs = Array.from({ length: outputs }, (_, field) => field);
  }

  /** Returns whether the sink wants more. */
  async readFile(file: FileRows): Promise<boolean> {
    this.#file = file;
    using reader = openFile(file.file);
    for (const { start, end } of file.groups.flatMap((group) => group.chunks.flat())) reader.willRead(start, end);
    for (const group of file.groups) {
      this.#group = group;
      file.providers.forEach((_, field) => this.#readers.push(this.#blaming(field, () => this.#open(field, reader))));
      if (!(await this.#readRows(group.start, group.end))) return false;
      this.#closeReaders();
    }
    return true;
  }

  #open(field: number, reader: FileReader): ColumnReader | undefined {
    const provider = this.#file.providers[field];
    if (provider.kind !== "stored" || provider.column.type.kind === "null") return undefined;
    const { column } = provider;
    const { rows, end, chunks } = this.#group;
    const budget = DECODED_BYTES / chunks.length;
    const [{ repetition, type }, ...children] = column.elements;
    const isNested = children.length > 0 || repetition === REPETITION.repeated;
    const stored = { reader, column, leaves: chunks[field], rows, end, budget };
    if (!isNested && (type !== PHYSICAL.bytes || column.type.kind !== "decimal")) return new FlatReader(stored);
    return new NestedReader(stored, (this.#engine ??= new Engine()));
  }

  /** The columns of the condition come first. The others are fetched only from the first row that passes. */
  async #readRows(start: number, end: number): Promise<boolean> {
    const arena = this.#arena;
    for (let first = start; first < end;) {
      checkStop();
      arena.clear();
      const last = await this.#fetch(this.#tested, first, Math.min(end, first + this.#batchRows));
      this.#batchRows = Math.min(2 * this.#batchRows, MOST_BATCH_ROWS);
      const length = last - first;
      const read = (field: number, rows?: Int32Array): Column =>
        this.#read(field, { first, length: rows?.length ?? length, rows });
      const rows = this.#predicate?.select(length, read, arena.allocate);
      if (!(await this.#emit({ first, length: rows?.length ?? length, rows }))) return false;
      first = last;
    }
    return true;
  }

  /** Large values may take several batches. */
  async #emit({ first, length, rows }: Selection): Promise<boolean> {
    for (let done = 0; done < length;) {
      checkStop();
      const start = first + (rows ? rows[done] : done);
      const end = await this.#fetch(this.#outputs, start, first + (rows ? rows[length - 1] + 1 : length));
      const some = rows?.subarray(done, countBelow(rows, end - first));
      const selection = some ? { first, length: some.length, rows: some } : { first: start, length: end - start };
      this.#batchArena.clear();
      const columns = this.#outputs.map((field) => this.#read(field, selection, this.#batchArena));
      if (!this.sink({ length: selection.length, columns, file: this.#file.position })) return false;
      done += selection.length;
    }
    return true;
  }

  /** Tells where the rows end that all of these fields have ready. */
  async #fetch(fields: readonly number[], start: number, end: number): Promise<number> {
    for (const field of fields) {
      try {
        end = (await this.#readers[field]?.fetch(start, end)) ?? end;
      } catch (error) {
        throw this.#blame(field, error);
      }
    }
    return end;
  }

  #read(field: number, selection: Selection, arena = this.#arena): Column {
    const { type } = this.params.fields[field];
    const [provider, reader] = [this.#file.providers[field], this.#readers[field]];
    return this.#blaming(field, () => {
      if (provider.kind === "stored") {
        return reader
          ? conform(reader.read(selection, arena), provider.column.type, type)
          : missingColumn(type, selection.length);
      }
      const { firstRow } = this.#group;
      return selectedFrom(
        (start, length) => providedColumn(provider, type, firstRow + start, length),
        selection,
        arena,
      );
    });
  }

  #blaming<T>(field: number, act: () => T): T {
    try {
      return act();
    } catch (error) {
      throw this.#blame(field, error);
    }
  }

  #blame(field: number, error: unknown): unknown {
    const { guess, fields } = this.params;
    if (error instanceof TimeOverflow && guess) return new Disproved(guess, null);
    return blame(this.#file.file, `column ${quote(fields[field].name)}`, error);
  }

  #closeReaders(): void {
    for (const reader of this.#readers.splice(0)) reader?.[Symbol.dispose]();
  }

  [Symbol.dispose](): void {
    this.#closeReaders();
    for (const resource of [this.#predicate, this.#engine, this.#arena]) resource?.[Symbol.dispose]();
  }
}
