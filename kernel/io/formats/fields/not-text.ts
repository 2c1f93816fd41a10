// Says what a file is when it is no text, so that its error is about the cause and not about some row.
import { DaskError, quote } from "../../../base/errors.ts";
import { ENCODING_ADVICE, type TextFile } from "./input.ts";

/** How such files begin, with a character for each byte. */
const KINDS: readonly (readonly [start: string | RegExp, problem: string])[] = [
  ["\x1f\x8b", "is packed by gzip. Give it a name that ends in .gz."],
  ["PK\x03\x04", "is a zip archive, as Excel's workbooks are. Unzip it, or save its sheet as CSV."],
  ["\xd0\xcf\x11\xe0", "is an Office document. Save its sheet as CSV."],
  [/^(BZh\d1AY|\(\xb5\/\xfd|\xfd7zXZ)/, "is packed, and only gzip is unpacked here. Unpack it first."],
  ["PAR1\x15", "is Parquet. Read it with readParquet."],
  ["ARROW1\0", "is an Arrow file. Read it with readArrow."],
  ["\xef\xbf\xbe", 'has the other byte order. Give { encoding: "utf-16be" } or { encoding: "utf-16le" }.'],
  [/^(\xff\xfe|\xfe\xff|\0.\0|.\0.\0)/s, `is not UTF-8. ${ENCODING_ADVICE}`],
];

/** @param head The first bytes that the file gives, once it is unpacked and decoded. */
export function refuseUnlessText({ path }: TextFile, head: Buffer): void {
  const text = head.toString("latin1", 0, 8);
  const found = KINDS.find(([start]) => (typeof start === "string" ? text.startsWith(start) : start.test(text)));
  if (found) throw new DaskError(`${quote(path)} ${found[1]}`);
}
