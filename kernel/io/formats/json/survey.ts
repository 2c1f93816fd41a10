// Finds the shapes of the records in some blocks.
import { defineOperation } from "../../../graph/operation.ts";
import type { Block } from "../fields/blocks.ts";
import type { SkippedRows } from "../fields/notes.ts";
import { Pass, type PassParams } from "./pass.ts";
import type { Node } from "./records.ts";
import { MOST_NESTED_FIELDS, presentKinds, type Shape, unseenShape } from "./shapes.ts";

export interface Survey {
  /** Has the columns that were asked about, and those that are new. */
  readonly root: Shape;
  readonly rows: number;
  readonly bytes: number;
  readonly skipped: SkippedRows;
}

export const SURVEY_JSON = defineOperation<PassParams, readonly Block[]>("survey-json", ({ params, arg }) =>
  surveyBlocks(params, arg),
);

/** @param enough The bytes after which to stop. */
export async function surveyBlocks(params: PassParams, blocks: readonly Block[], enough = Infinity): Promise<Survey> {
  using surveyor = new Surveyor(params);
  const { reader } = surveyor;
  let [rows, bytes] = [0, 0];
  await surveyor.visitWindows(blocks, ({ index }) => {
    for (const field of reader.root.fields) surveyor.examine(field, index);
    rows += reader.rows;
    bytes += reader.bytes;
    return bytes < enough;
  });
  return { root: surveyor.shapeOf(reader.root), rows, bytes, skipped: reader.skipped };
}

class Surveyor extends Pass {
  /** Adds the window's values to what is known of a node. */
  examine(node: Node, file: number): void {
    const rows = this.reader.lengthOf(node);
    if (rows === 0) return;
    const known = this.shapes.get(node) ?? unseenShape(node.name);
    const { kinds, blanks } = this.settle(node, rows);
    const shape = { ...known, kinds: known.kinds | kinds };
    const misfits = presentKinds(kinds) === 0 ? [] : this.#findMisfits(node, shape, blanks);
    const narrowed = { ...shape, misfits: [...shape.misfits, ...misfits] };
    const rival = presentKinds(kinds) !== 0 && !shape.isOrderShown[file] && this.typing.rivalOf(narrowed);
    if (rival) narrowed.isOrderShown = { ...shape.isOrderShown, [file]: !this.fits(node, rival) };
    this.shapes.set(node, narrowed);
    for (const child of node.item ? [...node.fields, node.item] : node.fields) this.examine(child, file);
  }

  #findMisfits(node: Node, shape: Shape, blanks: number): string[] {
    const candidates = this.typing.fitsOf(shape);
    const fields = this.reader.fields(node);
    this.parser.begin([fields.rows], 0);
    const rows = candidates.map((candidate) => {
      return this.parser.findMisfit(fields, candidate) ?? (this.hasLostText(shape, candidate, blanks) ? 0 : Infinity);
    });
    const furthest = Math.max(...rows);
    if (shape.dtype && Number.isFinite(furthest)) throw this.badValue(node, furthest, candidates[0]);
    return candidates.filter((_, at) => rows[at] < Infinity).map(({ id }) => id);
  }

  /** Leaves out the names that only malformed lines had, unless they are so many that the parser gave the node up. */
  shapeOf(node: Node): Shape {
    const { exports } = this.arena;
    const isCrowded = node !== this.reader.root && node.fields.length > MOST_NESTED_FIELDS;
    const seen = node.fields.filter((field) => isCrowded || this.shapes.get(field)?.kinds);
    seen.sort((a, b) => exports.rankOf(a.address) - exports.rankOf(b.address));
    return {
      ...(this.shapes.get(node) ?? unseenShape(node.name)),
      fields: seen.map((field) => this.shapeOf(field)),
      item: node.item && this.shapeOf(node.item),
    };
  }
}
