// Reads some rows of a field as a column, in place wherever the layouts agree.
import { damaged } from "../../../base/damage.ts";
import { lookUp, missingColumn, readArrowColumn } from "../../../compute/convert/arrow-columns.ts";
import {
  bitsOf,
  evenOffsets,
  itemsOf,
  joinViews,
  VIEW_BYTES,
  viewedSpans,
} from "../../../compute/convert/arrow-values.ts";
import { bitmapBytes } from "../../../compute/select/bits.ts";
import { checkExtent } from "../../../compute/select/gather.ts";
import { NO_VALUES } from "../../../compute/select/take.ts";
import type { Workspace } from "../../../memory/tree.ts";
import { type Allocate, allocateIn } from "../../../values/allocate.ts";
import { columnType, NUMBER_FORMATS, splitFormat } from "../../../values/arrow-types.ts";
import type { Column } from "../../../values/column.ts";
import { itemSize, type NumericType } from "../../../values/numeric-types.ts";
import type { Body } from "./body.ts";
import { checkedCodes, checkedOffsets, checkText } from "./checks.ts";
import type { StoredField } from "./schema.ts";

/** The bytes of a value, for the formats that are not plain numbers and do not take 8. */
const WIDTHS = new Map([
  ["e", 2],
  ["tdD", 4],
  ["tts", 4],
  ["ttm", 4],
]);

export class ColumnReader {
  readonly #allocate: Allocate;

  constructor(
    readonly body: Body,
    readonly workspace: Workspace,
    readonly dictionaryOf: (field: StoredField) => Promise<Column>,
  ) {
    this.#allocate = allocateIn(workspace);
  }

  async read(field: StoredField, start: number, length: number): Promise<Column> {
    const type = columnType(field);
    const node = this.body.nodeOf(field);
    if (length > 0 && start + length > node.length) throw damaged("a nested column is shorter than its parent needs");
    if (field.format === "n" || length === 0) return missingColumn(type, length);
    const buffer = this.body.firstBuffer(field);
    const validity = node.hasMissing ? await this.#bits(buffer, start, length) : undefined;
    const column = { type, length, validity, values: NO_VALUES };
    const items = (width: number): Promise<Uint8Array> =>
      this.body.slice(buffer + 1, start * width, length * width, this.workspace);
    const readOffsets = async (isLarge: boolean): Promise<ReturnType<typeof checkedOffsets>> =>
      checkedOffsets(await this.#integers(buffer + 1, isLarge ? "int64" : "int32", start, length + 1), this.#allocate);

    if (field.dictionary) {
      const dictionary = await this.dictionaryOf(field);
      const codes = await this.#integers(buffer + 1, NUMBER_FORMATS.get(field.format) as NumericType, start, length);
      return lookUp(dictionary, checkedCodes({ ...codes, validity }, dictionary.length, this.#allocate), validity);
    }
    const [code, parameters] = splitFormat(field.format);
    switch (code) {
      case "b":
        return { ...column, values: await this.#bits(buffer + 1, start, length) };
      case "u":
      case "z":
      case "U":
      case "Z": {
        const { first, offsets } = await readOffsets(code < "a");
        const values = await this.body.slice(buffer + 2, first, offsets[length], this.workspace);
        return checked({ ...column, offsets, values });
      }
      case "vu":
      case "vz": {
        const views = await items(VIEW_BYTES);
        const viewed: Uint8Array[] = [];
        for (const { buffer: at } of viewedSpans(views, validity, this.body.viewedCount(field)).spans) {
          viewed[at] = await this.body.whole(buffer + 2 + at);
        }
        return checked({ ...column, ...joinViews(views, viewed, validity, this.#allocate) });
      }
      case "+l":
      case "+m":
      case "+L": {
        const { first, offsets } = await readOffsets(code === "+L");
        return { ...column, offsets, children: [await this.read(field.children[0], first, offsets[length])] };
      }
      case "+w": {
        const width = Number(parameters);
        const child = await this.read(field.children[0], start * width, checkExtent(length * width));
        return { ...column, offsets: evenOffsets(length, width), children: [child] };
      }
      case "+s": {
        const children = [];
        for (const child of field.children) children.push(await this.read(child, start, length));
        return { ...column, children };
      }
      default: {
        const values = await items(widthOf(code, parameters));
        return readArrowColumn(field, { length, bitOffset: 0, validity, offsets: NO_VALUES, values, children: [] });
      }
    }
  }

  async #bits(buffer: number, start: number, length: number): Promise<Uint8Array> {
    const shift = start % 8;
    const bytes = await this.body.slice(buffer, (start - shift) / 8, bitmapBytes(shift + length), this.workspace);
    return shift === 0 ? bytes : bitsOf(bytes, shift, length);
  }

  async #integers(buffer: number, kind: NumericType, start: number, length: number): Promise<Column> {
    const bytes = await this.body.slice(buffer, start * itemSize(kind), length * itemSize(kind), this.workspace);
    return { type: { kind }, length, values: itemsOf(kind, bytes, 0, length) };
  }
}

function widthOf(code: string, parameters: string): number {
  if (code === "w") return Number(parameters);
  if (code === "d") return Number(parameters.split(",")[2]) / 8;
  const number = NUMBER_FORMATS.get(code);
  return number ? itemSize(number) : (WIDTHS.get(code) ?? 8);
}

function checked(column: Column & { values: Uint8Array; offsets: Int32Array }): Column {
  if (column.type.kind === "string") checkText(column.values, column.offsets, column.validity);
  return column;
}
