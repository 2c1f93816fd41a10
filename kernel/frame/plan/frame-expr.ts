import { inputsFirst } from "../../graph/walk.ts";
import { Expr, type Pass } from "../../plan/expr.ts";
import type { Column } from "../../values/column.ts";
import type { Schema } from "../../values/types.ts";
import type { Expression } from "../expr/expression.ts";
import { restoreOrder, type RowOrder } from "../optimizer/restore-order.ts";
import { type ColumnEstimate, reshaped, unknownColumn } from "./estimates.ts";
import { fieldNames } from "./schema.ts";
import type { Estimate, Layout } from "./source.ts";

/** A column is followed down through at most so many steps for its statistics. */
const DEEPEST_LINEAGE = 64;

/** A lazy frame. Its layer has a `Stream<Batch>` for each partition. */
export abstract class FrameExpr extends Expr implements Layout, RowOrder {
  declare readonly inputs: readonly FrameExpr[];

  abstract readonly schema: Schema;

  /** Whether its values depend on the order of its inputs' rows. */
  protected readonly dependsOnOrder: boolean = false;

  /** What is known of the first input, read once so that no question walks down a long chain. */
  readonly #first: Layout;

  /** Estimates may read footers, so they are made only when asked for. */
  #estimates: { readonly size: Estimate | undefined; readonly columns: Map<string, ColumnEstimate> } | undefined;

  /** Whether data that has not been read yet may add columns to it, or to a frame that it is made from. */
  readonly mayGainColumns: boolean;

  constructor(inputs: readonly Expr[], mayGainColumns = false) {
    super(inputs);
    this.mayGainColumns = mayGainColumns || inputs.some((input) => input instanceof FrameExpr && input.mayGainColumns);
    const first: Layout = inputs[0] instanceof FrameExpr ? inputs[0] : { npartitions: 1 };
    const { npartitions, lengths, isSorted, divisions } = first;
    this.#first = { npartitions, lengths, isSorted, divisions };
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

  get estimate(): Estimate | undefined {
    if (this.#estimates) return this.#estimates.size;
    const pending = ({ inputs }: FrameExpr): FrameExpr[] =>
      inputs.filter((input) => input instanceof FrameExpr && !input.#estimates);
    for (const node of inputsFirst<FrameExpr>([this], pending))
      node.#estimates = { size: node.estimateSize(), columns: new Map() };
    return this.estimate;
  }

  /** @param depth How many steps above have asked for it. */
  columnEstimate(name: string, depth = 0): ColumnEstimate {
    const rows = this.estimate?.rows;
    const known = this.#estimates?.columns;
    const found = known?.get(name) ?? (depth < DEEPEST_LINEAGE ? this.estimateColumn(name, depth + 1) : undefined);
    if (found) known?.set(name, found);
    return found ?? unknownColumn(rows);
  }

  /** Unless a node knows better, it has as many rows as its first input. */
  protected estimateSize(): Estimate | undefined {
    const [first] = this.inputs;
    return first instanceof FrameExpr ? reshaped(first.estimate, first.schema, this.schema) : undefined;
  }

  /** Unless a node knows better, a field that passes filters has the values that it has in the first such input. */
  protected estimateColumn(name: string, depth: number): ColumnEstimate {
    const at = this.inputs.findIndex((_, input) => this.passesFilter(name, input) !== undefined);
    if (at < 0) return unknownColumn(this.estimate?.rows);
    return this.inputs[at].columnEstimate(this.passesFilter(name, at) as string, depth);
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
