// `toTextFiles`: a line for each item.
import { inspect } from "node:util";
import { BagExpr } from "../../../bag/bag-expr.ts";
import { readItems } from "../../../bag/items.ts";
import { DaskError } from "../../../base/errors.ts";
import { valueLayer } from "../../../graph/layer.ts";
import { writeSafely } from "../../commit/commit.ts";
import { checkDestination, destinationOf, type FileKind, type WriteOptions } from "../../commit/destination.ts";
import { PartWriter } from "../../commit/part-writer.ts";

export interface WriteTextOptions extends WriteOptions {
  /** Packs a folder's parts. A path that ends in `.gz` is packed unasked. */
  readonly compression?: "gzip";
}

const NAME = "to-text-files";
const TEXT: FileKind = { caller: "toTextFiles", extensions: [".txt"], dataFiles: "**/*.{txt,txt.gz}", isText: true };

const TEXT_WRITER = new PartWriter<null, null>({
  name: NAME,
  async piece(partitions, _, write) {
    await readItems(partitions, (list) => {
      write(Buffer.from(list.map(asLine).join("")));
      return true;
    });
    return null;
  },
});

function asLine(item: unknown): string {
  if (typeof item === "string") return `${item}\n`;
  throw new DaskError(`toTextFiles writes strings, not ${inspect(item, { depth: 0 })}. Map the items to text first.`);
}

export function writeText(bag: BagExpr, path: string, options: WriteTextOptions): BagExpr {
  checkDestination(path, options);
  return new BagExpr(NAME, [bag], 0, async ([input], stage) => {
    const destination = await destinationOf(path, TEXT, options, false);
    await writeSafely({ ...destination, source: bag }, (staging, existing) => {
      const job = { staging, isGzip: destination.isGzip, params: null };
      return TEXT_WRITER.write({ stage, input, destination, existing, job });
    });
    return valueLayer(NAME, 0, () => null);
  });
}
