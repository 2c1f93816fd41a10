// Runs the `ts` blocks of each page in order, as the cells of one notebook in an empty folder. All of the package's
// names are imported, and `setup/PAGE.ts` runs first. A block that opens with "ts no-run" is left out.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, test } from "node:test";
import { promisify } from "node:util";
import * as library from "dask-ts";
import MarkdownIt from "markdown-it";
import { globSync } from "tinyglobby";
import { assetPath } from "../../kernel/base/assets.ts";
import { makeFolder } from "../support/folder.ts";

const ROOT = join(import.meta.dirname, "../..");
const IMPORTS = `import { ${Object.keys(library).join(", ")} } from "dask-ts";`;

const pages = new Map(
  globSync(["*.md", "docs/**/*.md"], { cwd: ROOT }).map((page) => [
    page,
    new MarkdownIt().parse(readFileSync(join(ROOT, page), "utf8"), {}),
  ]),
);

function setupOf(page: string) {
  const path = join(import.meta.dirname, "setup", `${basename(page, ".md")}.ts`);
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}

describe("the examples run", { concurrency: 2 }, () => {
  for (const [page, tokens] of pages) {
    const blocks = tokens.filter(({ type, info }) => type === "fence" && info === "ts").map(({ content }) => content);
    if (blocks.length === 0) continue;
    test(page, async () => {
      const { path, write } = makeFolder();
      write("page.dask.ts", [IMPORTS, setupOf(page), ...blocks].join("\n// %%\n"));
      const command = [assetPath("cli.js"), "run", "page.dask.ts"];
      await assert.doesNotReject(promisify(execFile)(process.execPath, command, { cwd: path }));
    });
  }
});

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (tokens) =>
  tokens
    .filter((_, at) => tokens[at - 1]?.type === "heading_open")
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );

test("links lead to files and headings that exist", () => {
  const broken = [...pages].flatMap(([page, tokens]) =>
    tokens
      .flatMap(({ children }) => children ?? [])
      .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? [])
      .filter((link) => {
        if (URL.canParse(link)) return false;
        const [file, anchor] = link.split("#");
        const target = file ? join(dirname(page), file).replaceAll("\\", "/") : page;
        return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(pages.get(target)).includes(anchor));
      })
      .map((link) => `${page}: ${link}`),
  );
  assert.deepEqual(broken, []);
});
