// The functions of text that need JavaScript's strings, for its regular expressions or its knowledge of Unicode.
import { columnFromList } from "../../../compute/convert/from-values.ts";
import { readerOf } from "../../../compute/convert/to-values.ts";
import { type Case, CASES, changeCase } from "../../../compute/text/cases.ts";
import type { Column } from "../../../values/column.ts";
import { type DataType, STRING } from "../../../values/types.ts";
import { byEntry, type Kernel, type KernelSetting } from "../kernel.ts";
import { patternTest } from "./pattern-test.ts";
import type { Pattern } from "./patterns.ts";

type OfString = (text: string) => unknown;

function mapStrings(column: Column, fn: OfString, type: DataType = STRING): Column {
  const read = readerOf(column);
  const results = new Array<unknown>(column.length);
  for (let row = 0; row < results.length; row++) {
    const text = read(row) as string | null;
    results[row] = text === null ? null : fn(text);
  }
  return columnFromList(results, type);
}

function onStrings<Option>(make: (option: Option) => OfString): (setting: KernelSetting<Option>) => Kernel {
  return (setting) => {
    const fn = make(setting.option);
    return byEntry(setting, (column) => mapStrings(column, fn, setting.type));
  };
}

const everywhere = ({ source, flags }: Pattern): RegExp => new RegExp(source, `${flags}g`);

/** As in Python, what groups of the separator capture comes between the pieces. */
function splitAt(text: string, separator: RegExp, most: number): (string | undefined)[] {
  const pieces = [];
  let start = 0;
  for (const match of text.matchAll(separator)) {
    if (most-- === 0) break;
    pieces.push(text.slice(start, match.index), ...match.slice(1));
    start = match.index + match[0].length;
  }
  return [...pieces, text.slice(start)];
}

/** Only `replace` expands a template, so each match is replaced alone, in its place, and cut out of that result. */
function replacingFirst(pattern: RegExp, by: string, most: number): OfString {
  const here = new RegExp(pattern, pattern.flags.replace("g", "y"));
  return (text) => {
    let [result, start, left] = ["", 0, most];
    for (const { index, 0: found } of text.matchAll(pattern)) {
      if (left-- === 0) break;
      const end = index + found.length;
      here.lastIndex = index;
      const replaced = text.replace(here, by);
      result += replaced.slice(start, replaced.length - (text.length - end));
      start = end;
    }
    return result + text.slice(start);
  };
}

export const STRING_KERNELS = {
  changeCase: (setting: KernelSetting<Case>): Kernel =>
    byEntry(
      setting,
      (column, allocate) => changeCase(column, setting.option, allocate) ?? mapStrings(column, CASES[setting.option]),
    ),

  testPattern: (setting: KernelSetting<Pattern>): Kernel => byEntry(setting, patternTest(setting.option)),

  countPattern: onStrings<Pattern>((option) => {
    const pattern = everywhere(option);
    return (text) => text.match(pattern)?.length ?? 0;
  }),

  replacePattern: onStrings<Pattern & { readonly by: string; readonly most?: number }>((option) => {
    const pattern = everywhere(option);
    if (option.most !== undefined) return replacingFirst(pattern, option.by, option.most);
    if (option.by.includes("$")) return (text) => text.replace(pattern, option.by);
    // Given a function, V8 finds all the matches in one run. Given plain text, it starts anew for each.
    const by = (): string => option.by;
    return (text) => text.replace(pattern, by);
  }),

  splitPattern: onStrings<Pattern & { readonly most: number }>((option) => {
    const pattern = everywhere(option);
    return (text) => splitAt(text, pattern, option.most);
  }),

  /** With several groups, each result is a struct of them. */
  extractPattern: onStrings<Pattern & { readonly groups: readonly string[] }>(({ source, flags, groups }) => {
    const pattern = new RegExp(source, flags);
    if (groups.length === 1) return (text) => pattern.exec(text)?.[1];
    return (text) => {
      const match = pattern.exec(text);
      return match && Object.fromEntries(groups.map((name, at) => [name, match[at + 1]]));
    };
  }),
};
