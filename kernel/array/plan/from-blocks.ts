import type { Layer } from "../../graph/layer.ts";
import type { NumericType } from "../../values/numeric-types.ts";
import type { Chunks } from "./chunks.ts";
import { ArrayExpr } from "./expr.ts";

/** An array whose blocks a layer gives, such as those that `persist` or a stage computed. */
export class FromBlocks extends ArrayExpr {
  readonly name: string;

  constructor(
    readonly blocks: Layer,
    chunks: Chunks,
    dtype: NumericType,
  ) {
    super([], chunks, dtype);
    this.name = blocks.name;
  }

  withInputs(): FromBlocks {
    return this;
  }

  lower(): Layer {
    return this.blocks;
  }
}
