// What footers tell the optimizer about a column.
import { extremesOf } from "../../../compute/reduce/extremes.ts";
import { concatBatches } from "../../../compute/select/concat.ts";
import { countBits } from "../../../compute/select/bits.ts";
import type { ColumnStatistics } from "../../../frame/plan/source.ts";
import type { Column } from "../../../values/column.ts";
import { storageType } from "../../../values/types.ts";
import type { Dataset, PlacedGroup } from "./dataset.ts";
import { chunkOf, chunkStart } from "./footer.ts";
import type { Chunk } from "./format.ts";
import { plainSize } from "./plain.ts";
import { extentsOf, hasExtents } from "./statistics.ts";

/** Of more row groups, an even sample is looked at. It includes the first and the last, since files are often sorted. */
const MOST_GROUPS = 64;

/** Writers fall back to plain pages at 1 MiB, so a smaller dictionary has all the values, however it was compressed. */
const COMPLETE_DICTIONARY = 200_000;
const USUAL_TEXT_BYTES = 16;

export function estimateColumn(dataset: Dataset, all: readonly PlacedGroup[], field: number): ColumnStatistics {
  const count = Math.min(all.length, MOST_GROUPS);
  if (count === 0 || !hasExtents(dataset.schema.fields[field].type)) return {};
  const step = (all.length - 1) / Math.max(1, count - 1);
  const groups = Array.from({ length: count }, (_, at) => all[Math.round(at * step)]);
  const { columns, nulls, rows } = extentsOf(dataset, groups, field);
  const scale = sum(all.map((group) => group.rows)) / sum(rows);
  const missing = nulls.includes(undefined) ? undefined : Math.round(scale * sum(nulls as number[]));
  const counts = groups.map((group) => {
    const provider = dataset.provider(group.file, field);
    if (provider.kind !== "stored") return provider.kind === "range" ? undefined : 1;
    return distinctIn(chunkOf(group, provider.column.firstLeaf), plainSize(provider.column.elements[0]));
  });
  // Where values repeat often in each row group, the others mostly have the same ones.
  const isRepetitive = counts.every((distinct, at) => distinct !== undefined && 4 * distinct <= rows[at]);
  return { bounds: boundsOf(columns), missing, distinct: isRepetitive ? Math.max(...(counts as number[])) : undefined };
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((a, b) => a + b, 0);
}

function boundsOf(sides: readonly Column[]): Column | undefined {
  const [{ type, length }] = sides;
  const isKnown = sides.every(({ validity }) => !validity || countBits(validity, length) === length);
  if (!isKnown || type.kind === "bool" || !(storageType(type) ?? sides[0].offsets)) return undefined;
  const batches = sides.map((side) => ({ length, columns: [side] }));
  return extremesOf(concatBatches(batches, [type]).columns[0]);
}

/** Few writers count the values. But the size of a dictionary tells nearly as much, and so does the width of its codes. */
function distinctIn(chunk: Chunk, width: number | undefined): number | undefined {
  const { statistics, dataOffset, uncompressedSize, values } = chunk;
  if (statistics?.distinct) return statistics.distinct;
  const compressed = dataOffset - chunkStart(chunk);
  if (compressed === 0 || compressed > COMPLETE_DICTIONARY) return undefined;
  // Codes hardly shrink, so most of what compression saved was the dictionary's.
  const size = compressed + Math.max(0, uncompressedSize - chunk.size);
  const byCodes = 2 ** Math.round((8 * (uncompressedSize - size)) / Math.max(1, values));
  const bySize = Math.ceil(size / (width ?? USUAL_TEXT_BYTES));
  return Math.max(2, width ? Math.min(bySize, Math.max(byCodes, compressed / width)) : Math.min(byCodes, size / 5)) | 0;
}
