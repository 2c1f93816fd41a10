import assert from "node:assert/strict";
import { test } from "node:test";
import { globSync } from "tinyglobby";
import ts from "typescript";

// AssemblyScript links the first of two such exports, and says nothing.
test("no two roots of the WebAssembly module export the same name", () => {
  const roots = globSync("kernel/**/assembly/*.wasm.ts");
  const program = ts.createProgram(roots, { noLib: true, types: [], module: ts.ModuleKind.Preserve });
  const checker = program.getTypeChecker();
  const names = roots.flatMap((root) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(root))).map(({ name }) => name),
  );
  assert.ok(names.includes("interpret"));
  assert.deepEqual(
    names.filter((name, at) => names.indexOf(name) !== at),
    [],
  );
});
