// Finds where a cell ends. A line that looks like a marker inside a template literal or a comment is the cell's text.

/** The marker's own line, without its line end. */
const MARKER = /(?<=[\r\n]|^\uFEFF?)\/\/[ \t]*%%(?![^\s[]).*(?=[\r\n]|$)/y;

const SPACE = /\s+/y;
const LINE_COMMENT = /\/\/.*/y;
const QUOTED = /(["'])(?:\\\r\n|\\[^]|(?!\1)[^\\\r\n])*\1?/y;
const REGEX = /\/(?:\\.|\[(?:\\.|[^\]\\\r\n])*\]?|[^/\\[\r\n])*\/?/y;
const WORD = /[\w$\u0080-\uFFFF]+|\+\+|--|[^]/y;
const TEMPLATE_STOP = /\\[^]|`|\$\{/g;
/** The tokens after which a slash starts a regular expression and is no division. */
const BEFORE_REGEX = /^(?:|[-+*/%=&|^~?:;,<>({}[]|return|typeof|case|of|in|void|yield|await|else|throw)$/;

function matchAt(pattern: RegExp, text: string, offset: number): string {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0] ?? "";
}

/** The marker that starts at `offset`, or "". */
export function markerAt(text: string, offset: number): string {
  return matchAt(MARKER, text, offset);
}

/** The offsets of the lines from `start` on that look like markers. */
export function* markerLines(text: string, start: number): Generator<number> {
  for (let at = text.indexOf("//", start); at >= 0; at = text.indexOf("//", at + 2)) {
    if (markerAt(text, at)) yield at;
  }
}

/** The first marker outside literals and comments, or the text's end. `undefined` if one of those is never closed. */
export function endOfCode(text: string, start: number): number | undefined {
  /** The brackets that are open inside template literals, where "`" stands for a `${`. */
  const open: string[] = [];
  let previous = "";
  let at = start;
  while (at < text.length) {
    const pair = text.slice(at, at + 2);
    const [char] = pair;
    if (pair === "//") {
      if (open.length === 0 && markerAt(text, at)) return at;
      at += matchAt(LINE_COMMENT, text, at).length;
    } else if (pair === "/*") {
      const close = text.indexOf("*/", at + 2);
      if (close < 0) return undefined;
      at = close + 2;
    } else if (char === "`" || (char === "}" && open.at(-1) === "`")) {
      if (char === "}") open.pop();
      const end = endOfTemplateText(text, at + 1);
      if (end === undefined) return undefined;
      previous = text[end - 1];
      if (previous === "{") open.push("`");
      at = end;
    } else if (/\s/.test(char)) {
      at += matchAt(SPACE, text, at).length;
    } else {
      if (char === "{" && open.length > 0) open.push(char);
      if (char === "}") open.pop();
      const token = matchAt(tokenPattern(char, previous), text, at);
      // Both `!/a/.test(b)` and `a! / b` depend on what came before the mark.
      if (token !== "!") previous = token;
      at += token.length;
    }
  }
  return open.length === 0 ? text.length : undefined;
}

function tokenPattern(char: string, previous: string): RegExp {
  if (char === '"' || char === "'") return QUOTED;
  return char === "/" && BEFORE_REGEX.test(previous) ? REGEX : WORD;
}

/** The offset just past the next backtick or `${`. */
function endOfTemplateText(text: string, start: number): number | undefined {
  TEMPLATE_STOP.lastIndex = start;
  for (let stop; (stop = TEMPLATE_STOP.exec(text));) {
    if (!stop[0].startsWith("\\")) return TEMPLATE_STOP.lastIndex;
  }
  return undefined;
}
