// The WebAssembly module that turns values into text. assembly/ says what each export does.
import type { Arena } from "../../../compute/runtime/arena.ts";
import { type FieldExports, TextFormatArena } from "../fields/kernels.ts";

export interface SpellingExports extends Pick<FieldExports, "setMissingWords" | "setPowers"> {
  aimCells(
    rows: number,
    ends: number,
    text: number,
    validity: number,
    bit: number,
    missing: number,
    length: number,
  ): void;
  spellBooleans(bits: number): void;
  spellIntegers(values: number, size: number, isSigned: boolean): void;
  spellFloats(values: number, isWide: boolean, mark: number, isJson: boolean): void;
  spellDecimals(values: number, scale: number, mark: number): void;
  spellDates(values: number, isJson: boolean): void;
  spellTimestamps(values: number, ticksPerSecond: number, offsets: number, isJson: boolean): void;
  spellDurations(values: number, ticksPerSecond: number, isJson: boolean): void;
  spellCsvText(offsets: number, base: number, sep: number, quotesAll: boolean, guards: boolean): void;
  spellJsonText(offsets: number, base: number): void;
  joinColumns(columns: number, count: number, glue: number): void;
  pickCells(codes: number, entries: number): void;
  joinItems(offsets: number, items: number): void;
}

export const formatArena = (): Arena<SpellingExports> => new TextFormatArena<SpellingExports>();
