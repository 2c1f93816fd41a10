// strftime's directives, in English.
import { DaskError, quote } from "../../../base/errors.ts";

export const MONTH_NAMES =
  "January February March April May June July August September October November December".split(" ");
export const DAY_NAMES = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ");

/** The letters of the directives that text is read by, and written by. */
export const PARSED = "YymdjHIMSfpbBaAz";
export const FORMATTED = `${PARSED}ZeuwUWGV`;

const SHORTHANDS: Record<string, string> = { F: "%Y-%m-%d", T: "%H:%M:%S", R: "%H:%M", D: "%m/%d/%y" };

/** Each token is a directive, such as "%d" or "%-d" for one without padding, or a character that stands for itself. */
export function tokensOf(format: string, letters: string): string[] {
  return (format.match(/%-?.?|./gsu) ?? []).flatMap((token) => {
    const letter = token.at(-1) as string;
    if (!token.startsWith("%")) return [token];
    if (token === "%%") return ["%"];
    if (letter in SHORTHANDS) return tokensOf(SHORTHANDS[letter], letters);
    if (letters.includes(letter)) return [token];
    throw new DaskError(
      `${quote(token)} is not one of the directives ${[...letters].map((each) => `%${each}`).join(" ")}.`,
    );
  });
}

export function isDirective(token: string): boolean {
  return token.length > 1 && token.startsWith("%");
}
