// `toParquet`: writes every partition to a staging folder, and commits last.
import { checkOptions, DaskError, unknownName } from "../../base/errors.ts";
import type { FrameExpr } from "../../frame/frame-expr.ts";
import { keysOf, type Layer, taskLayer, valueLayer } from "../../graph/layer.ts";
import { Expr } from "../../plan/expr.ts";
import type { Stage } from "../../plan/stage.ts";
import { StagedWrite } from "../commit.ts";
import { absolutePath } from "../storage.ts";
import { type Codec, CODECS } from "./encode.ts";
import { DATA_FILES } from "./format.ts";
import { JOIN_PARTS, WRITE_PART } from "./write-tasks.ts";

export interface ParquetWriteOptions {
  /** "snappy" unless given. */
  readonly compression?: Codec;
  /** Whether to replace the dataset that is at the path. */
  readonly overwrite?: boolean;
}

const PARQUET = { extension: ".parquet", dataFiles: DATA_FILES };

export class WriteParquet extends Expr {
  readonly name = "to-parquet";

  constructor(
    readonly frame: FrameExpr,
    readonly path: string,
    readonly options: ParquetWriteOptions,
  ) {
    super([frame]);
    absolutePath(path);
    checkOptions("toParquet", options, ["compression", "overwrite"]);
    const { compression = "snappy", overwrite = false } = options;
    if (!Object.hasOwn(CODECS, compression)) throw unknownName("compression", compression, Object.keys(CODECS));
    if (typeof overwrite !== "boolean") throw new DaskError("overwrite must be true or false.");
    if (frame.schema.fields.length === 0) throw new DaskError("Parquet cannot hold a frame that has no columns.");
  }

  override describe(): string {
    return this.path;
  }

  withInputs([frame]: readonly Expr[]): Expr {
    return new WriteParquet(frame as FrameExpr, this.path, this.options);
  }

  async lower(inputs: readonly Layer[], stage: Stage): Promise<Layer> {
    const { name } = this;
    const { size } = inputs[0];
    const { compression: codec = "snappy", overwrite = false } = this.options;
    const write = new StagedWrite(this.path, PARQUET, size, overwrite);
    stage.defer(() => write.discard());
    const run = async (layer: Layer): Promise<unknown> => stage.run(keysOf({ ...layer, origin: this.origin }));

    const parts = write.isOneFile && size === 1 ? [write.filePath] : write.partPaths;
    const params = { schema: this.frame.schema, codec };
    await run(taskLayer({ name, size, inputs, operation: WRITE_PART, params, arg: (index) => parts[index] }));
    if (write.isOneFile && size > 1) {
      await run(taskLayer({ name, size: 1, operation: JOIN_PARTS, params: { parts, path: write.filePath } }));
    }
    write.commit();
    return valueLayer(name, 0, () => null);
  }
}
