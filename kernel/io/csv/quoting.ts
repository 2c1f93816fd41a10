// Works out from a file's first rows what its quotes mean. `toCsv` puts them around text that looks like something else.
import { place } from "../fields/machine.ts";
import { lendMachine } from "./machine.ts";
import { type CsvOptions, missingWordsOf } from "./options.ts";
import type { Dialect } from "./rows.ts";
import { bytesOfCell, type Table } from "./sniff.ts";

/** Quoted text with no mark or padding that would call for the quotes. */
const PLAINLY_QUOTED = /^ *"(?![\s']|\xef\xbb\xbf|\xc2\xa0)([^",;|\t\r\n]*[^",;|\s])"\s*$/;

export function quotingOf(
  { sep, rows }: Table,
  hasHeader: boolean,
  options: CsvOptions,
): Pick<Dialect, "quotesMarkText" | "quotedPlaces"> {
  const missingWords = missingWordsOf(options);
  const isNeedless = (cell: string, isName: boolean): boolean => {
    const [, text] = (cell.includes('"') && PLAINLY_QUOTED.exec(cell)) || [];
    if (text === undefined || text.includes(sep) || missingWords.includes(text)) return false;
    return isName || !passes("isLookalike", bytesOfCell(text));
  };
  // Where even names or plain words have quotes, those around NA or 12 do not show that it is text.
  if (rows.some(({ cells }, at) => cells.some((cell) => isNeedless(cell, hasHeader && at === 0)))) {
    return { quotesMarkText: false, quotedPlaces: [] };
  }
  const isBare = (cell = ""): boolean => /^\s*[^\s"]/.test(cell) && !missingWords.includes(cell);
  const data = rows.slice(hasHeader ? 1 : 0);
  const quotedPlaces = rows[0].cells.map((_, at) => !data.some(({ cells }) => isBare(cells[at])));
  return { quotesMarkText: true, quotedPlaces };
}

/** Puts some text to one of the tests by which the writer quotes. */
export function passes(test: "isFormula" | "isLookalike", text: Buffer): boolean {
  using machine = lendMachine();
  const start = place(machine, text);
  return machine.exports[test](start, start + text.length) !== 0;
}
