import { encodedMap, presortedDecodedMap } from "@jridgewell/trace-mapping";
import type { Node } from "acorn";
import MagicString, { type SourceMapSegment } from "magic-string";
import { registerScript } from "../base/source-maps.ts";
import { type Locate, locateBy, type Parsed } from "./parse.ts";

interface Wrap {
  readonly node: Node;
  readonly before: string;
  readonly after: string;
}

const length = ({ node }: Wrap): number => node.end - node.start;
const isStatement = ({ node }: Wrap): number => Number(/(Statement|Declaration)$/.test(node.type));

/** Changes to a script's text. They may be made in any order, and still nest as their nodes do. */
export class Edits {
  private readonly text: MagicString;
  private readonly wraps: Wrap[] = [];
  private readonly hoisted: Node[] = [];

  constructor(private readonly parsed: Parsed) {
    this.text = new MagicString(parsed.code);
  }

  replace(start: number, end: number, text: string): void {
    this.text.update(start, end, text);
  }

  /** A later wrap of the same node goes outside an earlier one. */
  wrap(node: Node, before: string, after = ""): void {
    this.wraps.push({ node, before, after });
  }

  hoist(node: Node): void {
    if (node.start > 0) this.hoisted.push(node);
  }

  /** Returns the finished script, and registers the way back from it to the user's text. */
  finish(before: string, after: string): string {
    const { text } = this;
    const { name, source, debugPath, locate: toSource } = this.parsed;
    for (const wrap of this.wraps.sort((a, b) => length(a) - length(b) || isStatement(a) - isStatement(b))) {
      text.prependRight(wrap.node.start, wrap.before).appendLeft(wrap.node.end, wrap.after);
    }
    for (const node of this.hoisted) text.move(node.start, node.end, 0);
    text.prepend(`${before}\n`).append(`\n${after}`);
    const map = text.generateDecodedMap({ hires: "boundary" }).mappings;
    const toCode = locateBy({ version: 3, names: [], sources: [name], mappings: map });
    registerScript(name, {
      ...source,
      locate(position) {
        const inCode = toCode(position);
        return inCode && toSource(inCode);
      },
    });
    return text.toString() + (debugPath === undefined ? "" : sourceMapComment(map, toSource, debugPath));
  }
}

/** A map from the finished script, through the parsed code, to the user's text. */
function sourceMapComment(toCode: readonly SourceMapSegment[][], toSource: Locate, path: string): string {
  const trace = ([start, , line = 0, column = 0]: SourceMapSegment): SourceMapSegment[] => {
    const at = toSource({ line: line + 1, column: column + 1 });
    return at ? [[start, 0, at.line - 1, at.column - 1]] : [];
  };
  const mappings = toCode.map((segments) => segments.flatMap(trace));
  const map = encodedMap(presortedDecodedMap({ version: 3, names: [], sources: [path], mappings }));
  return `\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(JSON.stringify(map)).toString("base64")}`;
}
