// `partitionOn`. Tasks only number their files. The folders are named at the end, when every value is known.
import { basename, dirname } from "node:path";
import { DaskError, quote, unknownName } from "../../base/errors.ts";
import { groupBy } from "../../base/maps.ts";
import { labelType } from "../../compute/convert/ordered.ts";
import { widerType } from "../../compute/convert/wider-type.ts";
import { columnNames, fieldIndex } from "../../frame/plan/schema.ts";
import { keysOf, taskLayer } from "../../graph/layer.ts";
import { defineOperation, type Operation } from "../../graph/operation.ts";
import type { Stream } from "../../graph/stream.ts";
import type { Batch } from "../../values/column.ts";
import { type DataType, type Field, isSameType, type Schema, typeName } from "../../values/types.ts";
import type { Renames } from "../commit/commit.ts";
import { partNames } from "../commit/destination.ts";
import { stageFile } from "../commit/output.ts";
import type { Writing } from "../commit/part-writer.ts";
import type { Encoding, FrameFormat } from "../frame-format.ts";
import type { Listing } from "../storage/backends/backend.ts";
import { canNameFolders } from "./columns.ts";
import { FolderNames, parseFolder } from "./folders.ts";
import { notedTypes, noteName } from "./notes.ts";
import { type SplitFile, type SplitJob, Splitter } from "./split.ts";

/** The positions of the columns that `partitionOn` names. */
export function partitionFields(schema: Schema, partitionOn: string | readonly string[] = []): number[] {
  const names = [partitionOn].flat();
  if (new Set(names).size < names.length) throw new DaskError("partitionOn names a column twice.");
  return names.map((name) => {
    const at = fieldIndex(schema, name);
    if (at === undefined) throw unknownName("column", name, columnNames(schema), "It is named in partitionOn.");
    if (at < schema.indexLevels)
      throw new DaskError(`${quote(name)} is the index. Call resetIndex() to partition on it.`);
    if (name === "") throw new DaskError("A column without a name cannot name folders. Rename it.");
    const { type } = schema.fields[at];
    if (!canNameFolders(type)) throw new DaskError(`${quote(name)} is ${typeName(type)}, which cannot name folders.`);
    return at;
  });
}

export function checkSameFolders(existing: Listing, schema: Schema, keys: readonly number[]): void {
  const wanted = JSON.stringify(keys.map((at) => schema.fields[at].name));
  for (const [name, { path }] of existing) {
    const folders = name.split("/").slice(0, -1);
    const found = JSON.stringify(folders.flatMap((folder) => parseFolder(folder)?.[0] ?? []));
    if (found !== wanted)
      throw new DaskError(`Cannot append: ${quote(path)} is partitioned on ${found}, not ${wanted}.`);
  }
}

export class HiveWriter<Params, Summary> {
  readonly operation: Operation<SplitJob<Params>, number>;

  constructor(
    name: string,
    readonly format: FrameFormat<Params, Summary>,
  ) {
    this.operation = defineOperation(name, async ({ params, arg, inputs }) => {
      await format.load?.(params.params.own);
      using splitter = new Splitter(format, params, arg);
      await (inputs[0] as Stream<Batch>).drain((batch) => {
        splitter.add(batch);
        return true;
      });
      return await splitter.finish();
    });
  }

  async write(writing: Writing<Encoding<Params>>, whole: Schema, keys: readonly number[]): Promise<Renames> {
    const { stage, input, destination, existing, job } = writing;
    const fields = keys.map((at) => whole.fields[at]);
    const kept = destination.append ? [...existing.keys()] : [];
    const noted = kept.length > 0 ? await notedTypes(destination.place) : undefined;
    const types = fields.map((field, level) => typeAfterAppend(field, noted?.get(level)));

    const { operation } = this;
    const params = { ...job, keys, fields };
    const { size } = input;
    const layer = taskLayer({ name: operation.name, size, inputs: [input], operation, params, arg: (at) => at });
    const files = ((await stage.fetch(await stage.run(keysOf(layer)))) as SplitFile[][]).flat();
    if (files.length === 0) {
      // A frame without rows still keeps its columns, in one empty file.
      await this.format.load?.(job.params.own);
      using splitter = new Splitter(this.format, params, 0);
      splitter.addEmptyGroup();
      files.push(...(await splitter.finish()));
    }
    // Another program's folders have no notes, and one that fits only the new values would be wrong.
    for (const [level, type] of noted?.size === 0 ? [] : types.entries()) {
      await stageFile(job.staging, noteName(type, level), () => {});
    }
    return finalNames(files, fields, destination.partName, kept);
  }
}

/** Folders write a value in one way for each type, so only a column with no value, or text, may differ from the dataset's. */
function typeAfterAppend({ name, type }: Field, old: DataType = type): DataType {
  const isText = [old, type].every((each) => labelType(each).kind === "string");
  if (isText || old.kind === "null" || type.kind === "null" || isSameType(old, type))
    return widerType(old, type) as DataType;
  throw new DaskError(`Cannot append: ${quote(name)} is ${typeName(old)} in the dataset, not ${typeName(type)}.`);
}

function finalNames(files: readonly SplitFile[], fields: readonly Field[], partName: string, kept: string[]): Renames {
  const names = new FolderNames(kept.flatMap((name) => name.split("/").slice(0, -1)));
  const folderOf = ({ values }: SplitFile): string =>
    values.map((value, at) => names.nameOf([fields[at].name, value])).join("/");
  const keptIn = groupBy(kept, dirname);
  const renames = new Map<string, string>();
  for (const [folder, arriving] of groupBy(files, folderOf)) {
    const others = (keptIn.get(folder) ?? []).map((name) => basename(name));
    partNames(partName, arriving.length, others).forEach((name, at) =>
      renames.set(arriving[at].name, `${folder}/${name}`),
    );
  }
  return renames;
}
