// Parses blocks into batches of the types that were guessed, or else says that the guess is wrong.
import { DaskError, Disproved, quote } from "../../../base/errors.ts";
import { NO_VALUES } from "../../../compute/select/take.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { Stream } from "../../../graph/stream.ts";
import type { Column } from "../../../values/column.ts";
import type { DataType } from "../../../values/types.ts";
import type { FileBatch } from "../../frame-reader.ts";
import type { Block } from "../fields/blocks.ts";
import { type CandidateType, describeDoubt, TEXT } from "../fields/candidate-types.ts";
import { Pass, type PassParams } from "./pass.ts";
import type { Node } from "./records.ts";
import { MOST_NESTED_FIELDS, type Plan, presentKinds, type Shape } from "./shapes.ts";

/** How one column, or one part of a nested column, is made. */
interface Step {
  readonly node: Node;
  readonly shape: Shape;
  readonly plan: Plan;
  readonly type: DataType;
  /** The two candidates between which its dates have not decided so far, or none. */
  readonly rivals: readonly CandidateType[];
  /** The candidate that the dates of each file must rule out. */
  readonly rival?: CandidateType;
  readonly children: readonly Step[];
  /** How many of the window's rows have no value. */
  blanks: number;
}

export const READ_JSON = defineOperation<PassParams, readonly Block[]>("read-json", ({ params, arg }) => {
  return new Stream<FileBatch>(async (sink) => {
    using scan = new Scan(params);
    await scan.visitWindows(arg, (file) => {
      const columns = scan.parseWindow(file.index);
      return scan.reader.rows === 0 || sink({ length: scan.reader.rows, columns, file: file.index });
    });
  });
});

class Scan extends Pass {
  readonly #steps = this.columns.map((node) => this.#stepFor(node));
  readonly #knownCount = this.reader.root.fields.length;
  #file = 0;

  parseWindow(file: number): Column[] {
    this.#file = file;
    const { root, rows, bytes, badRow, skipsBad } = this.reader;
    if (badRow && skipsBad && !this.params.isSurveyed) throw this.#doubt();
    this.#refuseNewFields(root, this.#knownCount);
    // Settling may move slots, so it is done before any column is parsed.
    const lengths: number[] = [];
    for (const step of this.#steps) this.#settle(step, rows, lengths);
    this.parser.begin(lengths, bytes);
    return this.#steps.map((step) => this.#parse(step));
  }

  #stepFor(node: Node): Step {
    const shape = this.shapes.get(node) as Shape;
    const children = (node.item ? [node.item] : node.fields).map((child) => this.#stepFor(child));
    const { typing } = this;
    const [rivals, rival] = [typing.doubtOf(shape), typing.rivalOf(shape)];
    return { node, shape, plan: typing.planOf(shape), type: typing.typeOf(shape), rivals, rival, children, blanks: 0 };
  }

  #refuseNewFields({ fields }: Node, known: number): void {
    for (const field of fields.slice(known)) {
      // A name may have been met only in a line that was skipped, or in a value that was overwritten.
      if (this.settle(field, this.reader.lengthOf(field)).kinds !== 0) throw this.#doubt();
    }
  }

  #settle(step: Step, rows: number, lengths: number[]): void {
    const { node, shape, plan, children } = step;
    const { kinds, blanks } = this.settle(node, rows);
    step.blanks = blanks;
    lengths.push(rows);
    if (plan !== TEXT && !shape.dtype && (presentKinds(kinds) & ~shape.kinds) !== 0) throw this.#doubt();
    if (plan === "struct" && node.fields.length > MOST_NESTED_FIELDS) throw this.#doubt();
    if (plan === "struct") this.#refuseNewFields(node, children.length);
    for (const child of children)
      this.#settle(child, plan === "list" ? this.reader.lengthOf(child.node) : rows, lengths);
  }

  #parse(step: Step): Column {
    const { node, shape, plan } = step;
    if (plan === "list" || plan === "struct") return this.#assemble(step);
    if (step.rivals.length > 0) this.#checkRivals(step);
    else if (step.rival && !this.params.isSurveyed && !shape.isOrderShown[this.#file])
      this.#checkOrder(step, step.rival);
    const column = this.parser.parse(this.reader.fields(node), plan);
    if (typeof column !== "number" && !this.hasLostText(shape, plan, step.blanks)) return column;
    const isFinal = plan === TEXT || (shape.dtype !== undefined && this.params.isSurveyed);
    throw isFinal ? this.badValue(node, column as number, plan) : this.#doubt();
  }

  /** A later date may settle which of day and month comes first. */
  #checkRivals({ node, shape, rivals }: Step): void {
    const { isSurveyed } = this.params;
    if (shape.dtype && isSurveyed) {
      throw new DaskError(`The field ${quote(shape.name)} cannot be read as ${shape.dtype}: ${describeDoubt(rivals)}`);
    }
    if (!isSurveyed && (shape.dtype || !rivals.every((rival) => this.fits(node, rival)))) throw this.#doubt();
  }

  /** Another file's dates do not show which comes first in this one. */
  #checkOrder({ node, blanks }: Step, rival: CandidateType): void {
    if (blanks < this.reader.lengthOf(node) && this.fits(node, rival)) throw this.#doubt();
  }

  #assemble({ node, plan, type, children, blanks }: Step): Column {
    const { arena } = this;
    const { entry, stride, rows } = this.reader.fields(node);
    const [offsets, validity] = this.parser.takeBuffers(rows);
    arena.exports.aim(entry, stride, rows, offsets, validity);
    arena.exports.writeStructure(node.address);
    return {
      type,
      length: rows,
      validity: blanks > 0 ? (arena.view("uint8", validity, (rows + 7) >> 3) as Uint8Array) : undefined,
      values: NO_VALUES,
      offsets: plan === "list" ? (arena.view("int32", offsets, rows + 1) as Int32Array) : undefined,
      children: children.map((child) => this.#parse(child)),
    };
  }

  #doubt(): Error {
    const { guess, columns, isSurveyed } = this.params;
    if (isSurveyed) return new DaskError("The JSON has changed since it was opened. Call readJson again.");
    return new Disproved(
      guess,
      columns.map(({ name }) => name),
    );
  }
}
