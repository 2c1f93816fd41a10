import { hashRows } from "../../../compute/hash/hash.ts";
import type { Layer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { type Routing, shuffle } from "../../../plan/shuffle.ts";
import type { DataType } from "../../../values/types.ts";
import { FrameExpr } from "../../plan/frame-expr.ts";
import { KeepsColumns } from "../../plan/unary.ts";
import { type Partition, pickColumns } from "../partition.ts";
import { keyPositions, namesText } from "../sort/keys.ts";
import { scatter } from "./scatter.ts";
import { gathered } from "./shuffle-partitions.ts";
import { typesOf } from "./sizes.ts";

interface HashParams {
  readonly types: readonly DataType[];
  readonly keys: readonly number[];
  readonly size: number;
}

export const SCATTER_BY_HASH = defineOperation<HashParams, Routing>(
  "frame.scatter-by-hash",
  ({ params, arg, inputs }) =>
    scatter(inputs[0] as Partition, params.types, arg, (batch, allocate) =>
      hashRows(pickColumns(batch, params.keys), params.size, allocate),
    ),
);

/**
 * Gives `size` streams, such that rows with equal keys are in the same one, in the order that the input had them.
 * @param keys Positions among the columns, whose types are `types`.
 */
export function shuffleByKeys(input: Layer, types: readonly DataType[], keys: readonly number[], size: number): Layer {
  if (size === 1) return input.size === 1 ? input : gathered(input);
  return shuffle({ name: "shuffle", input, size, operation: SCATTER_BY_HASH, params: { types, keys, size } });
}

/** The same rows, with equal keys in one partition. */
export class Shuffle extends KeepsColumns {
  readonly name = "shuffle";
  readonly #positions: readonly number[];

  /** @param isOptional Whether the user asked for it, so that no node relies on where its rows are. */
  constructor(
    input: FrameExpr,
    readonly keys: readonly string[],
    readonly size = input.npartitions,
    readonly isOptional = false,
  ) {
    super(input, [keys, size, isOptional], keys);
    this.#positions = keyPositions("shuffle", input.schema, keys);
  }

  override get npartitions(): number {
    return this.size;
  }

  override describe(): string {
    return namesText(this.keys);
  }

  override get token(): string {
    return `${this.size} ${this.isOptional} ${this.describe()}`;
  }

  override passesFilter(name: string): string {
    return name;
  }

  /** Where a later step needs the rows' order and cannot see their partitions, they are best left where they are. */
  override inOrder(isSeen: boolean): FrameExpr {
    return this.isOptional && !isSeen ? this.inputs[0] : this;
  }

  lower([input]: readonly Layer[]): Layer {
    return shuffleByKeys(input, typesOf(this.schema), this.#positions, this.size);
  }
}
