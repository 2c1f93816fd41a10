// What a search of text looks for, given pandas' options.
import { inspect, types } from "node:util";
import { DaskError, quote } from "../../../base/errors.ts";

export interface SearchOptions {
  /** With `false`, capitals and small letters match each other. */
  readonly case?: boolean;
  /** Whether a string is a pattern, in JavaScript's syntax. */
  readonly regex?: boolean;
}

/** A RegExp as plain data. */
export interface Pattern {
  readonly source: string;
  readonly flags: string;
}

export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Plain text stays a string where it can, since that is sought without decoding the rows. */
export function searchFor(sought: string | RegExp, { regex, case: isExact }: SearchOptions): string | RegExp {
  const flag = isExact === false ? "i" : "";
  if (typeof sought === "string")
    return regex || flag ? compiled(regex ? sought : escapePattern(sought), flag) : sought;
  if (!types.isRegExp(sought))
    throw new DaskError(`Expected a string or a RegExp, not ${inspect(sought, { depth: 0 })}.`);
  if (regex === false) throw new DaskError(`${sought} is a pattern, but regex is false. Give plain text as a string.`);
  if (isExact && sought.ignoreCase)
    throw new DaskError(`${sought} ignores case, but case is true. Drop one of the two.`);
  return new RegExp(sought, sought.ignoreCase ? sought.flags : sought.flags + flag);
}

/** With `u`, JavaScript refuses the escapes that only Python knows, such as `\A`, where it would otherwise misread them. */
function compiled(source: string, flag: string): RegExp {
  // Python lets any punctuation be escaped, and `u` only that of its syntax.
  const portable = source.replace(/\\\\|\\([ !"#%&',:;<=>@_`~-])/g, (escape, mark?: string) =>
    mark ? `\\x${mark.charCodeAt(0).toString(16)}` : escape,
  );
  try {
    return new RegExp(portable, `u${flag}`);
  } catch (error) {
    throw new DaskError(`${quote(source)} is no pattern in JavaScript's syntax. ${(error as Error).message}.`);
  }
}

/** Turns Python's `\1` and `\g<name>` in a replacement into `$01` and `$<name>`. */
export function withJavaScriptGroups(by: string): string {
  return by.replace(/\\\\|\\(\d\d?)|\\g<(\w+)>/g, (_, position?: string, name?: string) => {
    const group = position ?? name;
    if (group === undefined) return "\\";
    return group === "0" ? "$&" : /^\d+$/.test(group) ? `$${group.padStart(2, "0")}` : `$<${group}>`;
  });
}
