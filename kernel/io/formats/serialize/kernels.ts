// The WebAssembly module that turns values into text. assembly/ says what each export does.
import type { Arena } from "../../../compute/runtime/arena.ts";
import { type FieldExports, TextFormatArena } from "../fields/kernels.ts";

export interface FormatExports extends Pick<FieldExports, "setMissingWords" | "setPowers"> {
  aimCells(
    rows: number,
    ends: number,
    text: number,
    validity: number,
    bit: number,
    missing: number,
    length: number,
  ): void;
  formatBooleans(bits: number): void;
  formatIntegers(values: number, size: number, isSigned: boolean): void;
  formatFloats(values: number, isWide: boolean, mark: number, isJson: boolean): void;
  formatDecimals(values: number, size: number, scale: number, mark: number): void;
  formatDates(values: number, isJson: boolean): void;
  formatTimestamps(values: number, ticksPerSecond: number, offsets: number, isJson: boolean): void;
  formatDurations(values: number, ticksPerSecond: number, isJson: boolean): void;
  formatCsvText(offsets: number, base: number, sep: number, quotesAll: boolean, guards: boolean): void;
  formatJsonText(offsets: number, base: number): void;
  joinColumns(columns: number, count: number, glue: number): void;
  pickCells(codes: number, entries: number): void;
  joinItems(offsets: number, items: number): void;
}

export const formatArena = (): Arena<FormatExports> => new TextFormatArena<FormatExports>();
