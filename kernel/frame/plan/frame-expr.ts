import { Expr, type Pass } from "../../plan/expr.ts";
import type { Column } from "../../values/column.ts";
import type { Schema } from "../../values/types.ts";
import type { Expression } from "../expr/expression.ts";
import { restoreOrder, type RowOrder } from "../optimizer/restore-order.ts";
import { fieldNames } from "./schema.ts";
import type { Estimate, Layout } from "./source.ts";

/** A lazy frame. Its layer has a `Stream<Batch>` for each partition. */
export abstract class FrameExpr extends Expr implements Layout, RowOrder {
  declare readonly inputs: readonly FrameExpr[];

  abstract readonly schema: Schema;

  /** Whether its values depend on the order of its inputs' rows. */
  protected readonly dependsOnOrder: boolean = false;

  /** What is known of the first input, read once so that no question walks down a long chain. */
  readonly #first: Layout;

  /** Whether data that has not been read yet may add columns to it, or to a frame that it is made from. */
  readonly mayGainColumns: boolean;

  constructor(inputs: readonly Expr[], mayGainColumns = false) {
    super(inputs);
    this.mayGainColumns = mayGainColumns || inputs.some((input) => input instanceof FrameExpr && input.mayGainColumns);
    const first: Layout = inputs[0] instanceof FrameExpr ? inputs[0] : { npartitions: 1 };
    const { npartitions, lengths, isSorted, divisions, estimate } = first;
    this.#first = { npartitions, lengths, isSorted, divisions, estimate };
  }

  get npartitions(): number {
    return this.#first.npartitions;
  }

  get lengths(): readonly number[] | undefined {
    return this.keepsRows ? this.#first.lengths : undefined;
  }

  get isSorted(): boolean {
    return this.keepsLabels && this.#first.isSorted === true;
  }

  get divisions(): Column | undefined {
    return this.keepsLabels ? this.#first.divisions : undefined;
  }

  /** Unless a node knows better, it has as many rows as its first input, and fields of the same average width. */
  get estimate(): Estimate | undefined {
    const { estimate } = this.#first;
    const share = estimate && this.schema.fields.length / Math.max(1, this.inputs[0].schema.fields.length);
    return estimate && { rows: estimate.rows, bytes: estimate.bytes * (share as number) };
  }

  /** A plan is wrong without this one. The others, which only save work, are in `frameRules`. */
  override get passes(): readonly Pass[] {
    return [restoreOrder];
  }

  /** Whether each task builds a table of aggregate states in a single pass over its rows. */
  get wantsFewTasks(): boolean {
    return false;
  }

  /** Whether it has the rows, partitions and fields of its first input as they are, and only adds columns. */
  get onlyAddsColumns(): boolean {
    return false;
  }

  /** Whether it has a row for each row of its first input, in the same place. */
  get keepsRows(): boolean {
    return this.onlyAddsColumns;
  }

  /** Whether each partition has only labels of the same partition of its first input, in the same order. */
  get keepsLabels(): boolean {
    return this.onlyAddsColumns;
  }

  /**
   * What the field is called in an input, if a condition on such fields may filter that input in place of the node's rows.
   * A condition goes to every input that has all of its fields, with the same types.
   */
  passesFilter(_name: string, _input: number): string | undefined {
    return undefined;
  }

  /** Whether a condition that passes to an input sees no value there that it would not have seen here. */
  keepsEveryValue(_input: number): boolean {
    return true;
  }

  /** Whether the node's first `n` rows depend only on the first `n` of that input, however they are partitioned. */
  passesLimit(_input: number): boolean {
    return false;
  }

  /** A node that gives at least the first `count` rows of this one for less work, if there is one. */
  limitedTo(_count: number): FrameExpr | undefined {
    return undefined;
  }

  /**
   * Whether that input's rows must come in pandas' order.
   * @param isWanted Whether the node's own must.
   */
  needsOrder(_input: number, isWanted: boolean): boolean {
    return isWanted || this.dependsOnOrder;
  }

  /** Whether its result depends on which rows of its input share a partition. */
  get seesPartitions(): boolean {
    return false;
  }

  /**
   * For a node that gives rows in any order unless asked: one with the same schema that gives them in pandas' order.
   * @param isSeen Whether a later step sees its partitions.
   */
  inOrder(_isSeen: boolean): FrameExpr {
    return this;
  }

  /** The fields of the input at that position that the node needs in order to give the `wanted` ones of its own. */
  needs(_wanted: ReadonlySet<string>, input: number): Iterable<string> {
    return fieldNames(this.inputs[input].schema);
  }

  abstract override withInputs(inputs: readonly Expr[]): FrameExpr;

  /** The node with at least the `wanted` fields, on inputs that have at least what it `needs` for them. */
  narrowed(inputs: readonly FrameExpr[], _wanted: ReadonlySet<string>): FrameExpr {
    return this.withInputs(inputs);
  }
}

/** An expression of the rows of one frame. */
export interface FrameColumn {
  readonly frame: FrameExpr;
  readonly expression: Expression;
}

/** The earliest frame that has the same rows and labels in the same places. */
export function originOfRows(frame: FrameExpr): FrameExpr {
  while (frame.keepsRows && frame.keepsLabels) [frame] = frame.inputs;
  return frame;
}
