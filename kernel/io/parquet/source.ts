// A dataset of Parquet files as the source of a frame.
import { setImmediate } from "node:timers/promises";
import { MIB } from "../../base/sizes.ts";
import { checkStop } from "../../base/stop.ts";
import type { Estimate, FrameSource } from "../../frame/source.ts";
import { type Layer, taskLayer } from "../../graph/layer.ts";
import type { Guess } from "../../plan/expr.ts";
import type { Schema } from "../../values/types.ts";
import { describeFiles, listFiles, type Paths } from "../storage.ts";
import { type Dataset, joinFiles, type ParquetFile, type Provider } from "./dataset.ts";
import { readFooter, readingFile } from "./footer.ts";
import { type Chunk, DATA_FILES, PHYSICAL, type RowGroup } from "./format.ts";
import { type HiveColumn, hiveColumns } from "./hive.ts";
import { READ_PARQUET, type ScanArg } from "./scan.ts";

/** Row groups of one file share a partition as long as it stays within both of these. */
const PARTITION_ROWS = 2 ** 19;
const PARTITION_BYTES = 64 * MIB;

interface Partition {
  readonly file: number;
  readonly firstRow: number;
  readonly groups: RowGroup[];
}

export async function openParquet(paths: Paths): Promise<FrameSource> {
  const listed = await listFiles(paths, DATA_FILES);
  const files: ParquetFile[] = [];
  for (const file of listed) {
    // Thousands of footers take a while, and the thread has other work.
    await setImmediate();
    checkStop();
    files.push({ file, footer: await readingFile(file, "the footer", () => readFooter(file)) });
  }
  return new ParquetSource(files, hiveColumns(paths, listed));
}

class ParquetSource implements FrameSource {
  readonly name = "read-parquet";
  readonly detail: string;
  /** That INT96 times fit in nanoseconds, as pandas takes them. One outside 1677 to 2262 makes them microseconds. */
  readonly guess: Guess | undefined;
  readonly lengths: readonly number[];
  readonly estimate: Estimate;
  readonly #files: readonly ParquetFile[];
  readonly #partitions: readonly Partition[];
  #dataset: Dataset;
  #openGuess: string | undefined;

  constructor(files: readonly ParquetFile[], hive: readonly HiveColumn[]) {
    this.detail = describeFiles(files.map(({ file }) => file));
    this.#files = files;
    this.#dataset = joinFiles(files, hive, "ns");
    const partitions = files.flatMap(({ footer }, file) => partitionsOf(file, footer.rowGroups));
    this.#partitions = partitions.length > 0 ? partitions : [{ file: 0, firstRow: 0, groups: [] }];
    this.lengths = this.#partitions.map(({ groups }) => groups.reduce((rows, group) => rows + group.rows, 0));
    const rows = this.lengths.reduce((a, b) => a + b);
    const encoded = files
      .flatMap(({ footer }) => footer.rowGroups)
      .reduce((bytes, group) => bytes + group.uncompressedSize, 0);
    // Pages are often coded far more tightly than columns in memory are.
    this.estimate = { rows, bytes: Math.max(encoded, 8 * rows * this.schema.fields.length) };
    if (files.some(({ footer }) => footer.schema.some((element) => element.type === PHYSICAL.int96))) {
      this.#openGuess = crypto.randomUUID();
      const learn = (): void => {
        this.#dataset = joinFiles(files, hive, "us");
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

  scan(fields: readonly number[]): Layer {
    const dataset = this.#dataset;
    const params = { fields: fields.map((field) => dataset.schema.fields[field]), guess: this.#openGuess };
    const arg = (index: number): ScanArg => {
      const { file, firstRow, groups } = this.#partitions[index];
      const providers = fields.map((field) => dataset.provider(file, field));
      const wanted = groups.map((group) => ({ rows: group.rows, chunks: providers.map((p) => chunksOf(group, p)) }));
      return { file: this.#files[file].file, firstRow, providers, groups: wanted };
    };
    return taskLayer({ name: this.name, size: this.npartitions, operation: READ_PARQUET, params, arg });
  }
}

function partitionsOf(file: number, groups: readonly RowGroup[]): Partition[] {
  const partitions: Partition[] = [];
  let firstRow = 0;
  let rows = Infinity;
  let bytes = 0;
  for (const group of groups.filter(({ rows }) => rows > 0)) {
    if (rows + group.rows > PARTITION_ROWS || bytes + group.uncompressedSize > PARTITION_BYTES) {
      partitions.push({ file, firstRow, groups: [] });
      rows = bytes = 0;
    }
    partitions[partitions.length - 1].groups.push(group);
    firstRow += group.rows;
    rows += group.rows;
    bytes += group.uncompressedSize;
  }
  return partitions;
}

function chunksOf(group: RowGroup, provider: Provider): Chunk[] {
  if (provider.kind !== "stored") return [];
  const { firstLeaf, leaves } = provider.column;
  return group.columns.slice(firstLeaf, firstLeaf + leaves).map(({ chunk }) => ({ ...chunk, statistics: undefined }));
}
