// The `.str` functions. Plain text is looked for as it is, and only a RegExp is a pattern.
import { DaskError } from "../../../base/errors.ts";
import { type Match, type Pad, STRINGS, type Strip } from "../../../compute/text/functions.ts";
import { BOOL, type DataType, INT64, STRING } from "../../../values/types.ts";
import type { Bound } from "../bound.ts";
import { byKernel, expected, onTiles, type Rule } from "../build.ts";
import type { KernelName } from "../names.ts";
import { balanced } from "../walk.ts";
import { escapePattern, type Pattern } from "./patterns.ts";

export interface Replacement {
  readonly sought: string | RegExp;
  readonly by: string;
  /** Whether `$1` and the like in `by` stand for what was found. */
  readonly isTemplate: boolean;
  readonly most?: number;
}

/** Positions past this are past the end of any text. */
const FARTHEST = 2 ** 31 - 1;

/** Python's. */
const WHITESPACE =
  " \t\n\v\f\r\x1c\x1d\x1e\x1f\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000";

function ofText(name: KernelName, type: DataType, arg: Bound, option?: unknown): Bound {
  if (arg.type.kind !== "string") throw expected("text", arg);
  return byKernel(name, type, [arg], option);
}

/** The flags that make a RegExp remember its place are dropped, since rows must not affect each other. */
function patternOf(sought: string | RegExp): Pattern {
  if (typeof sought === "string") return { source: escapePattern(sought), flags: "u" };
  return { source: sought.source, flags: sought.flags.replace(/[gy]/g, "") };
}

/** A group without a name goes by its position, from "0". */
function groupsOf({ source, flags }: Pattern): string[] {
  const tokens = source.match(/\\.|\[(?:\\.|[^\]\\])*\]|\((?!\?)|\(\?<(?![=!])[^>]+>/gs) ?? [];
  const groups = tokens.filter((token) => token.startsWith("(")).map((token, at) => token.slice(3, -1) || String(at));
  if (groups.length > 0) return groups;
  throw new DaskError(`/${source}/${flags} has no group to extract. Put parentheses around the part that you want.`);
}

const clamped = (position: number): number => Math.max(-FARTHEST, Math.min(position, FARTHEST));

function matching(place: Match["place"]): (args: readonly Bound[], needles: readonly string[]) => Bound {
  return ([arg], needles) =>
    balanced(
      needles.map((needle) => ofText("matchText", BOOL, arg, { needle, place })),
      (a, b) => onTiles("or", a, b),
    );
}

function stripping(left: boolean, right: boolean): (args: readonly Bound[], characters?: string) => Bound {
  return ([arg], characters = WHITESPACE) =>
    ofText("stripText", STRING, arg, { characters, left, right } satisfies Strip);
}

export const TEXT_RULES = {
  "str.len": ([arg]): Bound => ofText("countPoints", INT64, arg),
  "str.lower": ([arg]): Bound => ofText("changeCase", STRING, arg, "lower"),
  "str.upper": ([arg]): Bound => ofText("changeCase", STRING, arg, "upper"),
  "str.capitalize": ([arg]): Bound => ofText("changeCase", STRING, arg, "capitalize"),
  "str.title": ([arg]): Bound => ofText("changeCase", STRING, arg, "title"),
  "str.strip": stripping(true, true),
  "str.lstrip": stripping(true, false),
  "str.rstrip": stripping(false, true),
  "str.startswith": matching("start"),
  "str.endswith": matching("end"),
  "str.pad": ([arg], option: Pad): Bound => ofText("padText", STRING, arg, option),
  "str.zfill": ([arg], width: number): Bound =>
    ofText("padText", STRING, arg, { width, side: "after sign", fillchar: "0" } satisfies Pad),

  "str.count"([arg], sought: string | RegExp): Bound {
    if (typeof sought === "string" && sought !== "") return ofText("countText", INT64, arg, sought);
    return ofText("countPattern", INT64, arg, patternOf(sought));
  },

  "str.contains"([arg], sought: string | RegExp): Bound {
    if (typeof sought !== "string") return ofText("testPattern", BOOL, arg, patternOf(sought));
    return sought === "" ? matching("start")([arg], [sought]) : ofText("searchText", BOOL, arg, [[sought]]);
  },

  "str.slice"([arg], [start = 0, stop = FARTHEST]: readonly (number | undefined)[]): Bound {
    return ofText("sliceText", STRING, arg, [clamped(start), clamped(stop)]);
  },

  "str.replace"([arg], { sought, by, isTemplate, most }: Replacement): Bound {
    if (typeof sought === "string" && sought !== "" && most === undefined)
      return ofText("replaceText", STRING, arg, [sought, by]);
    const template = isTemplate ? by : by.replaceAll("$", "$$$$");
    return ofText("replacePattern", STRING, arg, { ...patternOf(sought), by: template, most });
  },

  "str.split"([arg], [separator, cuts = FARTHEST]: readonly [(string | RegExp)?, number?]): Bound {
    const most = clamped(cuts);
    if (separator === undefined) return ofText("splitWords", STRINGS, arg, [WHITESPACE, most]);
    if (typeof separator === "string") return ofText("splitText", STRINGS, arg, [separator, most]);
    return ofText("splitPattern", STRINGS, arg, { ...patternOf(separator), most });
  },

  "str.extract"([arg], sought: RegExp): Bound {
    const pattern = patternOf(sought);
    const groups = groupsOf(pattern);
    const fields = groups.map((name) => ({ name, type: STRING }));
    return ofText("extractPattern", groups.length === 1 ? STRING : { kind: "struct", fields }, arg, {
      ...pattern,
      groups,
    });
  },
} satisfies Record<string, Rule>;
