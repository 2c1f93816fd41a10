import { types } from "node:util";
import { checkCount } from "../../base/errors.ts";
import { Accessor } from "./accessor.ts";
import { checkArgument, checkInteger, optional } from "./arguments.ts";

export interface PadOptions {
  readonly side?: "left" | "right" | "both";
  readonly fillchar?: string;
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

  startswith(prefixes: string | readonly string[]): Self {
    return this.apply("str.startswith", checkTexts(prefixes));
  }

  endswith(suffixes: string | readonly string[]): Self {
    return this.apply("str.endswith", checkTexts(suffixes));
  }

  contains(sought: string | RegExp): Self {
    return this.apply("str.contains", checkSought(sought));
  }

  count(sought: string | RegExp): Self {
    return this.apply("str.count", checkSought(sought));
  }

  /** Replaces every occurrence. After a RegExp, `by` may have `$1` and the like. */
  replace(sought: string | RegExp, by: string): Self {
    return this.apply("str.replace", [checkSought(sought), by]);
  }

  /** Negative positions count from the end. */
  slice(start?: number | null, stop?: number | null): Self {
    return this.apply(
      "str.slice",
      [start, stop].map((position) => optional(position ?? undefined, checkInteger)),
    );
  }

  /** Gives lists, by at most `n` cuts. Without a separator, it cuts at white space. */
  split(separator?: string | RegExp, options: { readonly n?: number } = {}): Self {
    return this.apply("str.split", [
      optional(separator, checkSought),
      optional(options.n, (n) => checkCount("n", n, 1)),
    ]);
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

function checkSought(sought: string | RegExp): string | RegExp {
  return checkArgument(sought, typeof sought === "string" || types.isRegExp(sought), "a string or a RegExp");
}
