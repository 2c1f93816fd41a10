import { types } from "node:util";
import { checkCount, DaskError, refuseOptions } from "../../base/errors.ts";
import { escapePattern, searchFor, type SearchOptions, withJavaScriptGroups } from "../../frame/expr/text/patterns.ts";
import type { Replacement } from "../../frame/expr/text/rules.ts";
import { Accessor } from "./accessor.ts";
import { checkArgument, checkInteger, optional } from "./arguments.ts";

export interface PadOptions {
  readonly side?: "left" | "right" | "both";
  readonly fillchar?: string;
}

export interface MatchOptions extends SearchOptions {
  /** The result for missing text, which is otherwise missing. */
  readonly na?: boolean;
}

export interface LimitedSearchOptions extends SearchOptions {
  /** The most occurrences to act on, from the start. By default, or with -1, all. */
  readonly n?: number;
}

/** The methods of text. Lengths and positions count code points. A string is sought as it is, and a RegExp as a pattern. */
export class TextAccessor<Self> extends Accessor<Self> {
  len(): Self {
    return this.apply("str.len");
  }

  lower(): Self {
    return this.apply("str.lower");
  }

  upper(): Self {
    return this.apply("str.upper");
  }

  capitalize(): Self {
    return this.apply("str.capitalize");
  }

  title(): Self {
    return this.apply("str.title");
  }

  /** Removes white space, or the given characters, from both ends. */
  strip(characters?: string): Self {
    return this.apply("str.strip", characters);
  }

  lstrip(characters?: string): Self {
    return this.apply("str.lstrip", characters);
  }

  rstrip(characters?: string): Self {
    return this.apply("str.rstrip", characters);
  }

  startswith(prefixes: string | readonly string[], options: Omit<MatchOptions, "regex"> = {}): Self {
    if (options.case === false) return this.contains(`^${anyOf(prefixes)}`, { ...options, regex: true });
    return filled(this.apply("str.startswith", checkTexts(prefixes)), options);
  }

  endswith(suffixes: string | readonly string[], options: Omit<MatchOptions, "regex"> = {}): Self {
    if (options.case === false) return this.contains(`${anyOf(suffixes)}$`, { ...options, regex: true });
    return filled(this.apply("str.endswith", checkTexts(suffixes)), options);
  }

  contains(sought: string | RegExp, options: MatchOptions = {}): Self {
    return filled(this.apply("str.contains", searchFor(sought, options)), options);
  }

  count(sought: string | RegExp, options: SearchOptions = {}): Self {
    return this.apply("str.count", searchFor(sought, options));
  }

  /** After a pattern, `by` may have `$1` and the like, and with `regex` also Python's `\1` and `\g<name>`. */
  replace(sought: string | RegExp, by: string, options: LimitedSearchOptions = {}): Self {
    return this.apply("str.replace", {
      sought: searchFor(sought, options),
      by: options.regex ? withJavaScriptGroups(by) : by,
      isTemplate: options.regex ?? typeof sought !== "string",
      most: limitOf(options, 0),
    } satisfies Replacement);
  }

  /** Negative positions count from the end. */
  slice(start?: number | null, stop?: number | null): Self {
    return this.apply(
      "str.slice",
      [start, stop].map((position) => optional(position ?? undefined, checkInteger)),
    );
  }

  /** Gives lists, by at most `n` cuts. Without a separator, it cuts at white space. */
  split(separator?: string | RegExp, options: LimitedSearchOptions = {}): Self {
    if (separator === undefined) refuseOptions("split", options, ["case", "regex"], "a separator");
    if (separator === "") throw new DaskError("The separator is empty.");
    const search = optional(separator, (sought) => searchFor(sought, options));
    return this.apply("str.split", [search, limitOf(options, 1)]);
  }

  /** The group of the first match, or a struct of the groups if there are several. */
  extract(pattern: RegExp): Self {
    return this.apply("str.extract", checkArgument(pattern, types.isRegExp(pattern), "a RegExp"));
  }

  pad(width: number, options: PadOptions = {}): Self {
    const { side = "left", fillchar = " " } = options;
    checkArgument(fillchar, [...fillchar].length === 1, "one character");
    return this.apply("str.pad", { width: checkCount("The width", width), side, fillchar });
  }

  /** Pads with zeros, after any sign. */
  zfill(width: number): Self {
    return this.apply("str.zfill", checkCount("The width", width));
  }
}

function checkTexts(texts: string | readonly string[]): string[] {
  const list = [texts].flat();
  return checkArgument(list, list.length > 0, "at least one string");
}

function anyOf(texts: string | readonly string[]): string {
  return `(?:${checkTexts(texts).map(escapePattern).join("|")})`;
}

function limitOf({ n = -1 }: LimitedSearchOptions, least: number): number | undefined {
  return n === -1 ? undefined : checkCount("n", n, least);
}

function filled<Self>(matches: Self, { na }: MatchOptions): Self {
  return na === undefined ? matches : (matches as { fillna(value: boolean): Self }).fillna(na);
}
