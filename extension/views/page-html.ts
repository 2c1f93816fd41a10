import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type * as vscode from "vscode";
import type { Page, PageExporter } from "../../kernel/base/views.ts";

/** A panel is the same page as a saved one, and finds the editor when it starts. */
export function pageHtml(context: vscode.ExtensionContext, page: Page): string {
  const asset = (name: string): string => context.asAbsolutePath(`dist/${name}`);
  const exporter = createRequire(asset("extension.cjs"))(asset("export/page.cjs")) as PageExporter;
  return exporter.toHtml(page, (name) => readFileSync(asset(name), "utf8"));
}
