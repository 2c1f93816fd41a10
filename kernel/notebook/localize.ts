// V8 allocates a number each time a fraction is stored in a shared variable, but keeps a local one in a register. So
// a top-level loop works on local copies of the variables it writes, where no function could see the difference.
import type { AnyNode } from "acorn";
import type { Reference } from "eslint-scope";
import { identifierOf } from "../shipping/syntax.ts";
import type { Edits } from "./edits.ts";
import type { Names } from "./names.ts";
import type { Variables } from "./variables.ts";

const LOOP = /^(For(In|Of)?|(Do)?While|Labeled)Statement$/;

export function localizeLoops(statements: readonly AnyNode[], names: Names, variables: Variables, edits: Edits): void {
  const { scope } = names;
  const uses = [...scope.variables.flatMap(({ references }) => references), ...scope.through];
  for (const use of uses) if (names.isDeferred(use)) variables.captured.add(use.identifier.name);
  const writes = uses.filter((use) => use.isWrite() && !variables.captured.has(use.identifier.name));

  for (const loop of statements.filter(({ type }) => LOOP.test(type))) {
    const isInLoop = (use: Reference): boolean =>
      loop.start <= identifierOf(use).start && identifierOf(use).end <= loop.end;
    const isDeclared = ({ resolved, identifier }: Reference): boolean =>
      resolved ? (resolved.identifiers[0].range?.[0] ?? 0) < loop.end : variables.has(identifier.name);
    const written = new Set(writes.filter((use) => isInLoop(use) && isDeclared(use)).map((use) => use.identifier.name));
    if (written.size === 0) continue;
    const list = `[${[...written].join()}]`;
    edits.wrap(
      loop,
      `{ let __copies = ${list}; try { let ${list} = __copies; try { `,
      ` } finally { __copies = ${list}; } } finally { ${list} = __copies; } }`,
    );
  }
}
