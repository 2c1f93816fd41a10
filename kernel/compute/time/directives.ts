// strftime's directives, in English.
import { DaskError, quote } from "../../base/errors.ts";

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

/** What a timestamp is converted to text by. The last two tokens are no directives of strftime's. */
export const TIMESTAMP_TOKENS = [...tokensOf("%F %T", FORMATTED), "%.", "%:"];

/** The tokens as kernels take them. After a percent sign, a byte that names no directive stands for itself. */
export function patternOf(tokens: readonly string[]): Buffer {
  return Buffer.from(`${tokens.map((token) => (token === "%" || token === "\0" ? `%${token}` : token)).join("")}\0`);
}
