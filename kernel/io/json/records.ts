// Lists the values of each window of a JSON file in the parser's tree of nodes, which this mirrors.
import { isUtf8 } from "node:buffer";
import { DaskError, quote } from "../../base/errors.ts";
import type { Machine } from "../../simd/machine.ts";
import type { Fields } from "../fields/columns.ts";
import { ENCODING_ADVICE } from "../fields/input.ts";
import { place } from "../fields/machine.ts";
import { type BadRow, WINDOW, WindowReader } from "../fields/windows.ts";
import { badRecordError } from "./faults.ts";
import type { JsonFile } from "./layout.ts";
import { type JsonExports, MODES, SLOT } from "./machine.ts";

export interface Node {
  readonly address: number;
  readonly name: string;
  readonly fields: Node[];
  item?: Node;
}

export class RecordReader extends WindowReader<JsonFile, JsonExports> {
  readonly root: Node;
  readonly #nodes = new Map<number, Node>();
  #newest = 0;

  constructor(machine: Machine<JsonExports>, skipsBad: boolean) {
    super(machine, skipsBad);
    this.root = this.#mirror(machine.exports.makeRoot(), "");
  }

  errorFor(file: JsonFile, row: BadRow): Promise<Error> {
    return badRecordError(file, row);
  }

  protected begin(file: JsonFile): number {
    this.machine.exports.beginFile(!file.isIndivisible);
    return WINDOW;
  }

  protected listRows(_file: JsonFile, start: number, end: number, isLast: boolean): number {
    return this.machine.exports.listRecords(start, end, isLast, this.skipsBad);
  }

  addField(parent: Node, name: string): Node {
    const bytes = Buffer.from(name);
    const field = this.#mirror(
      this.machine.exports.fieldOf(parent.address, place(this.machine, bytes), bytes.length),
      name,
    );
    parent.fields.push(field);
    return field;
  }

  addItem(list: Node): Node {
    return (list.item = this.#mirror(this.machine.exports.itemOf(list.address), ""));
  }

  setMode(node: Node, mode: keyof typeof MODES): void {
    this.machine.exports.setMode(node.address, MODES[mode]);
  }

  /** Mirrors the nodes that the parser has made for names and lists that were new to it. */
  adoptNewNodes(file: JsonFile): void {
    const { exports, bytes } = this.machine;
    for (let address; (address = exports.nextOf(this.#newest)) !== 0;) {
      const parent = this.#nodes.get(exports.parentOf(address)) as Node;
      const at = exports.nameOf(address);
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
    return this.machine.exports.lengthOf(node.address);
  }

  fields(node: Node): Fields {
    return { entry: this.machine.exports.slotsOf(node.address), stride: SLOT, rows: this.lengthOf(node) };
  }

  #mirror(address: number, name: string): Node {
    const node = { address, name, fields: [] };
    this.#nodes.set((this.#newest = address), node);
    return node;
  }
}
