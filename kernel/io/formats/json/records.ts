// Lists the values of each window of a JSON file in the parser's tree of nodes, which this mirrors.
import { isUtf8 } from "node:buffer";
import { DaskError, quote } from "../../../base/errors.ts";
import type { Fields } from "../fields/columns.ts";
import { ENCODING_ADVICE, type RowFile } from "../fields/input.ts";
import { WINDOW, WindowReader } from "../fields/windows.ts";
import { badRecordError, canSkip } from "./faults.ts";

/** As in assembly/nodes.ts. */
const MODES = { ignored: 0, whole: 1, closed: 2, open: 3 } as const;
/** The bytes of a node's entry for one value. */
const SLOT = 12;

export interface Node {
  readonly address: number;
  readonly name: string;
  readonly fields: Node[];
  item?: Node;
}

export class RecordReader extends WindowReader<RowFile> {
  protected readonly listedEnd = this.arena.exports.recordsEnd;
  protected readonly errorFor = badRecordError;
  protected override readonly canSkip = canSkip;
  readonly #nodes = new Map<number, Node>();
  #newest = 0;
  readonly root = this.#mirror(this.arena.exports.makeRoot(), "");

  protected begin(file: RowFile): number {
    this.arena.exports.beginFile(!file.isIndivisible);
    return WINDOW;
  }

  protected listRows(_file: RowFile, start: number, end: number, isLast: boolean): number {
    return this.arena.exports.listRecords(start, end, isLast, this.skipsBad);
  }

  addField(parent: Node, name: string): Node {
    const bytes = Buffer.from(name);
    const field = this.#mirror(
      this.arena.exports.fieldOf(parent.address, this.arena.copyIn(bytes), bytes.length),
      name,
    );
    parent.fields.push(field);
    return field;
  }

  addItem(list: Node): Node {
    return (list.item = this.#mirror(this.arena.exports.itemOf(list.address), ""));
  }

  setMode(node: Node, mode: keyof typeof MODES): void {
    this.arena.exports.setMode(node.address, MODES[mode]);
  }

  /** Mirrors the nodes that the parser has made for names and lists that were new to it. */
  adoptNewNodes(file: RowFile): void {
    const { exports, bytes } = this.arena;
    for (let address; (address = exports.nextOf(this.#newest)) !== 0;) {
      const parent = this.#nodes.get(exports.parentOf(address)) as Node;
      const at = exports.nameOf(address) >>> 0;
      const name = at === 0 ? undefined : bytes.subarray(at + 4, at + 4 + bytes.readUInt32LE(at));
      const node = this.#mirror(address, name?.toString() ?? "");
      if (name) parent.fields.push(node);
      else parent.item = node;
      if (name && !isUtf8(name)) {
        throw new DaskError(`${quote(file.path)}: the name ${quote(node.name)} is not UTF-8. ${ENCODING_ADVICE}`);
      }
    }
  }

  /** How many slots the node has in this window. For a field, those after its last value are left out. */
  lengthOf(node: Node): number {
    return this.arena.exports.lengthOf(node.address);
  }

  fields(node: Node): Fields {
    return { entry: this.arena.exports.slotsOf(node.address) >>> 0, stride: SLOT, rows: this.lengthOf(node) };
  }

  #mirror(address: number, name: string): Node {
    const node = { address, name, fields: [] };
    this.#nodes.set((this.#newest = address), node);
    return node;
  }
}
