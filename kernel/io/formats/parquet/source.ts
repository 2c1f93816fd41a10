// A dataset of Parquet files as the source of a frame.
import { bind } from "../../../frame/expr/bind.ts";
import { columnsIn, type Expression } from "../../../frame/expr/expression.ts";
import { nullAs } from "../../../frame/expr/nulls.ts";
import { positionsOf } from "../../../frame/plan/schema.ts";
import type { ColumnStatistics, Estimate } from "../../../frame/plan/source.ts";
import { type Layer, taskLayer } from "../../../graph/layer.ts";
import type { Stream } from "../../../graph/stream.ts";
import type { Guess } from "../../../plan/expr.ts";
import type { Batch, Column } from "../../../values/column.ts";
import { BOOL, type Field, type Schema } from "../../../values/types.ts";
import type { FileSource, HiveColumn } from "../../frame-reader.ts";
import { describeFiles, seeksCheaply, type StoredFile } from "../../storage/storage.ts";
import type { Provider } from "../../tables/join.ts";
import type { StoredColumn } from "./columns.ts";
import { cached, type Dataset, type PlacedGroup, placeGroups, readDataset, withFooters } from "./dataset.ts";
import { estimateColumn } from "./estimates.ts";
import { chunkOf, readingFile } from "./footer.ts";
import { knownOrder, orderIfSorted } from "./order.ts";
import { type Pages, pagesOf } from "./pages.ts";
import { type FileRows, type GroupRows, READ_PARQUET, scanFiles } from "./scan.ts";
import { allOf, ruledOut } from "./skip.ts";
import { evenRuns, partitionsOf, type Slice, whole } from "./slices.ts";
import { type Extents, extentsOf } from "./statistics.ts";

export async function openParquet(
  files: readonly StoredFile[],
  folders: readonly HiveColumn[],
): Promise<ParquetSource> {
  return new ParquetSource(await readDataset(await withFooters(files), folders, "ns"), folders);
}

export class ParquetSource implements FileSource {
  readonly name = "read-parquet";
  readonly detail: string;
  /** That INT96 times fit in nanoseconds, as pandas takes them. One outside 1677 to 2262 makes them microseconds. */
  readonly guess: Guess | undefined;
  readonly lengths: readonly number[];
  readonly estimate: Estimate;
  readonly isSorted: boolean;
  readonly divisions: Column | undefined;
  readonly #partitions: readonly (readonly PlacedGroup[])[];
  readonly #statistics = new Map<Field, ColumnStatistics>();
  #dataset: Dataset;
  #openGuess: string | undefined;

  constructor(dataset: Dataset, folders: readonly HiveColumn[]) {
    const { files } = dataset;
    this.detail = describeFiles(files.map(({ file }) => file));
    this.#dataset = dataset;
    const partitions = files.flatMap((file, position) => partitionsOf(placeGroups(file, position)));
    this.#partitions = partitions.length > 0 ? partitions : [[]];
    this.lengths = this.#partitions.map((groups) => groups.reduce((rows, group) => rows + group.rows, 0));
    const rows = this.lengths.reduce((a, b) => a + b);
    const encoded = partitions.flat().reduce((bytes, group) => bytes + group.uncompressedSize, 0);
    // Pages are often encoded far more tightly than columns in memory are.
    this.estimate = { rows, bytes: Math.max(encoded, 8 * rows * this.schema.fields.length) };
    ({ isSorted: this.isSorted, divisions: this.divisions } = knownOrder(this.#dataset, partitions));
    if (this.#dataset.hasInt96) {
      this.#openGuess = crypto.randomUUID();
      const learn = async (): Promise<void> => {
        this.#dataset = await readDataset(files, folders, "us");
        this.#openGuess = undefined;
      };
      this.guess = { id: this.#openGuess, learn };
    }
  }

  get schema(): Schema {
    return this.#dataset.schema;
  }

  get npartitions(): number {
    return this.#partitions.length;
  }

  statistics(field: number): ColumnStatistics {
    const estimate = (): ColumnStatistics => estimateColumn(this.#dataset, this.#partitions.flat(), field);
    return cached(this.#statistics, this.schema.fields[field], estimate);
  }

  applies(): boolean {
    return true;
  }

  /** The divisions that statistics give, if the rows of each row group are in the order of the index. */
  divisionsIfSorted(): Column | undefined {
    return orderIfSorted(this.#dataset, this.#partitions).divisions;
  }

  /** Every row, for a reader of metadata that has no workers at hand. */
  readHere(fields: readonly number[]): Stream<Batch> {
    const params = { fields: fields.map((field) => this.schema.fields[field]), outputs: fields.length };
    return scanFiles(params, rowsByFile(this.#dataset, this.#partitions.flat().map(whole), fields));
  }

  scan(
    fields: readonly number[],
    conditions: readonly Expression[],
    isWanted: (file: number) => boolean,
    runs?: number,
  ): Layer {
    const dataset = this.#dataset;
    const inWantedFiles = this.#partitions.flat().filter((group) => isWanted(group.file));
    const kept = groupsThatMayPass(dataset, inWantedFiles, conditions);
    const isKept = new Set(kept);
    // Finding a row means reading the header of every page before it.
    const tasks = runs
      ? evenRuns(kept, runs, (group) => seeksCheaply(dataset.files[group.file].file))
      : this.#partitions.map((groups) => groups.filter((group) => isKept.has(group)).map(whole));
    const tested = conditions.flatMap((condition) => [...columnsIn(condition)]);
    const read = [...new Set([...fields, ...positionsOf(dataset.schema, new Set(tested))])];
    const schema = { fields: read.map((field) => dataset.schema.fields[field]), indexLevels: 0 };
    const condition = conditions.length > 0 ? nullAs(BOOL, bind(allOf(conditions), schema)) : undefined;
    const params = { fields: schema.fields, outputs: fields.length, condition, guess: this.#openGuess };
    const arg = (index: number): FileRows[] => rowsByFile(dataset, tasks[index], read);
    return taskLayer({ name: this.name, size: tasks.length, operation: READ_PARQUET, params, arg });
  }
}

function groupsThatMayPass(
  dataset: Dataset,
  groups: readonly PlacedGroup[],
  conditions: readonly Expression[],
): readonly PlacedGroup[] {
  if (groups.length === 0) return groups;
  const known = new Map<number, Extents>();
  const extents = (field: number): Extents => cached(known, field, () => extentsOf(dataset, groups, field));
  const verdicts = conditions.map((condition) => ruledOut(condition, dataset.schema, groups.length, extents));
  return groups.filter((_, at) => !verdicts.some((isRuledOut) => isRuledOut[at]));
}

function rowsByFile(dataset: Dataset, slices: readonly Slice[], fields: readonly number[]): FileRows[] {
  const files: (FileRows & { readonly groups: GroupRows[] })[] = [];
  for (const { group, start, end } of slices) {
    const { file } = dataset.files[group.file];
    if (files.at(-1)?.position !== group.file) {
      const providers = fields.map((field) => dataset.provider(group.file, field));
      files.push({ file, position: group.file, providers, groups: [] });
    }
    const { providers, groups } = files[files.length - 1];
    const chunks = readingFile(file, "the footer", () => providers.map((provider) => chunksOf(file, group, provider)));
    groups.push({ firstRow: group.firstRow, rows: group.rows, start, end, chunks });
  }
  return files;
}

function chunksOf(file: StoredFile, group: PlacedGroup, provider: Provider<StoredColumn>): Pages[] {
  if (provider.kind !== "stored") return [];
  const { firstLeaf, leaves } = provider.column;
  return Array.from({ length: leaves }, (_, leaf) => pagesOf(chunkOf(group, firstLeaf + leaf), file));
}
