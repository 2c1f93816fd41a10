// `toTextFiles`: a line for each item, written to a staging folder and committed last.
import { appendFileSync, closeSync, fsyncSync, openSync } from "node:fs";
import { basename, dirname, extname } from "node:path";
import { inspect } from "node:util";
import { BagExpr } from "../../bag/bag-expr.ts";
import { readItems } from "../../bag/items.ts";
import { DaskError } from "../../base/errors.ts";
import { andThen, withResource } from "../../base/eventually.ts";
import { keysOf, type Read, readsAll, taskLayer, valueLayer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import { StagedWrite } from "../commit.ts";

export const WRITE_TEXT = defineOperation<undefined, string>("write-text", ({ arg: path, inputs }) => {
  const descriptor = openSync(path, "w");
  return withResource({ [Symbol.dispose]: () => closeSync(descriptor) }, () => {
    const written = readItems(inputs, (list) => {
      appendFileSync(descriptor, list.map(asLine).join(""));
      return true;
    });
    return andThen(written, () => fsyncSync(descriptor));
  });
});

function asLine(item: unknown): string {
  if (typeof item === "string") return `${item}\n`;
  throw new DaskError(`toTextFiles writes strings, not ${inspect(item, { depth: 0 })}. Map the items to text first.`);
}

/** @param path A folder, a folder followed by `*.EXTENSION`, or one file whose name ends in `.txt`. */
export function writeText(bag: BagExpr, path: string, overwrite: boolean): BagExpr {
  const isPattern = /^\*\.\w+$/.test(basename(path));
  const extension = isPattern ? extname(path) : ".txt";
  const name = "to-text-files";
  return new BagExpr(name, [bag], 0, async (inputs, stage) => {
    const [input] = inputs;
    const write = new StagedWrite(
      isPattern ? dirname(path) : path,
      { extension, dataFiles: `**/*${extension}` },
      input.size,
      overwrite,
    );
    stage.defer(() => write.discard());
    const paths = write.isOneFile ? [write.filePath] : write.partPaths;
    const reads = write.isOneFile ? (): Read[] => readsAll(input) : undefined;
    await stage.run(
      keysOf(
        taskLayer({
          name,
          size: paths.length,
          inputs,
          reads,
          operation: WRITE_TEXT,
          params: undefined,
          arg: (at) => paths[at],
        }),
      ),
    );
    write.commit();
    return valueLayer(name, 0, () => null);
  });
}
