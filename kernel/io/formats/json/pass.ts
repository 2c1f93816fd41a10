// What scanning and surveying share: a parser that knows the shapes, and a walk over some blocks' windows.
import { quote } from "../../../base/errors.ts";
import { alignToLines, type Block } from "../fields/blocks.ts";
import { type CandidateType, TEXT } from "../fields/candidate-types.ts";
import { ColumnParser, type Misfit } from "../fields/columns.ts";
import { ENCODING_ADVICE, errorAt, type RowFile } from "../fields/input.ts";
import type { TextFormatArena } from "../fields/kernels.ts";
import { type Node, RecordReader } from "./records.ts";
import { type Shape, Typing, unseenShape } from "./shapes.ts";

export interface PassParams {
  /** The id of the source's guess. */
  readonly guess: string;
  readonly files: readonly RowFile[];
  readonly skipsBad: boolean;
  readonly dateFormat?: string;
  /** The columns to read. */
  readonly columns: readonly Shape[];
  /** The names of the other columns that are known. It is absent if no further column is wanted. */
  readonly others?: readonly string[];
  /** Whether a survey of these columns has seen every record, and reported any that are skipped. */
  readonly isSurveyed: boolean;
}

/** A value that is not what its column must have. */
class BadValue extends Error {
  constructor(
    readonly position: number,
    problem: string,
  ) {
    super(problem);
  }
}

export class Pass implements Disposable {
  readonly arena: TextFormatArena;
  readonly reader: RecordReader;
  readonly parser: ColumnParser;
  readonly typing: Typing;
  /** What was known of each node that is read. The parser's new nodes have no entry. */
  readonly shapes = new Map<Node, Shape>();
  readonly columns: readonly Node[];

  constructor(readonly params: PassParams) {
    const reader = (this.reader = new RecordReader(params.skipsBad));
    this.arena = reader.arena;
    this.typing = new Typing(params.dateFormat);
    this.parser = new ColumnParser(this.arena, this.arena.exports.parseJsonText);
    this.columns = params.columns.map((shape) => this.#plant(reader.addField(reader.root, shape.name), shape));
    for (const name of params.others ?? []) reader.setMode(reader.addField(reader.root, name), "ignored");
    if (!params.others) reader.setMode(reader.root, "closed");
  }

  #plant(node: Node, shape: Shape): Node {
    const { reader } = this;
    const plan = this.typing.planOf(shape);
    this.shapes.set(node, shape);
    if (plan === "list") this.#plant(reader.addItem(node), shape.item ?? unseenShape());
    else if (plan === "struct") for (const field of shape.fields) this.#plant(reader.addField(node, field.name), field);
    else if (plan === TEXT || shape.dtype) reader.setMode(node, "whole");
    return node;
  }

  /** Calls `visit` for each window, until it returns false. */
  async visitWindows(blocks: readonly Block[], visit: (file: RowFile) => boolean): Promise<void> {
    const { reader, params } = this;
    for (const cut of blocks) {
      const file = params.files[cut.file];
      const { start, end } = await alignToLines(file, cut);
      for await (const _ of reader.windows(file, start, end)) {
        reader.adoptNewNodes(file);
        try {
          if (!visit(file)) return;
        } catch (error) {
          throw error instanceof BadValue ? await errorAt(file, error.position, error.message) : error;
        }
      }
    }
  }

  /** Gives a node a slot for each of so many rows. Returns the kinds of their values, and how many have none. */
  settle(node: Node, rows: number): { kinds: number; blanks: number } {
    const { exports } = this.arena;
    return { kinds: exports.settle(node.address, rows), blanks: exports.blankCount.value };
  }

  /** Whether a candidate fits all of a node's values in the window. */
  fits(node: Node, candidate: CandidateType): boolean {
    return this.parser.findMisfit(this.reader.fields(node), candidate) === undefined;
  }

  /** Whether the last parse took blank text for a missing value, which it is not unless the user chose the type. */
  hasLostText({ dtype }: Shape, candidate: CandidateType, blanks: number): boolean {
    return candidate.parser === "time" && !dtype && this.arena.exports.missingCount.value > blanks;
  }

  badValue(node: Node, row: Misfit, candidate: CandidateType): BadValue {
    const fields = this.reader.fields(node);
    const value = `${quote(this.parser.show(fields, row))} in ${node.name ? `the field ${quote(node.name)}` : "a list"}`;
    const advice = candidate.parser === "time" ? "Change dtypes or dateFormat." : "Change dtypes.";
    const problem = candidate === TEXT ? `is not UTF-8. ${ENCODING_ADVICE}` : `is no ${candidate.type.kind}. ${advice}`;
    return new BadValue(this.reader.positionIn(fields.entry + row * fields.stride) + 1, `${value} ${problem}`);
  }

  [Symbol.dispose](): void {
    this.reader[Symbol.dispose]();
  }
}
