import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { test } from "node:test";
import { globSync } from "tinyglobby";
import ts from "typescript";

const KERNEL = join(import.meta.dirname, "../../kernel");

function importsOf(file: string): string[] {
  const { importedFiles } = ts.preProcessFile(readFileSync(join(KERNEL, file), "utf8"));
  const local = importedFiles.filter(({ fileName }) => /^\..*\.ts$/.test(fileName));
  return local.map(({ fileName }) => relative(KERNEL, join(KERNEL, dirname(file), fileName)));
}

// The public classes return one another, so api/ is left out.
test("the kernel's imports, also of types, form no circle", () => {
  const done = new Set<string>();
  const visit = (file: string, path: readonly string[]): void => {
    if (done.has(file) || /^api\b/.test(file)) return;
    assert.ok(!path.includes(file), [...path.slice(path.indexOf(file)), file].join(" → "));
    for (const imported of importsOf(file)) visit(imported, [...path, file]);
    done.add(file);
  };
  for (const file of globSync("**/*.ts", { cwd: KERNEL })) visit(file, []);
  assert.ok(done.size > 100);
});
