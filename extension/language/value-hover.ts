// Shows what the kernel knows of the value under the pointer.
import * as vscode from "vscode";
import { cellAt } from "../cells.ts";
import type { Controller } from "../controller.ts";
import { reportingErrors } from "../notifications.ts";
import type { ValueTarget } from "../views/variables.ts";
import { type LanguageClient, rangeIn } from "./client.ts";
import { summaryMarkdown } from "./summary-markdown.ts";

/** What a hover's links run. */
const OPEN = "dask-ts.openExpression";

interface Link {
  readonly cell: string;
  readonly expression: string;
  readonly command: "showGraph" | "showPreview";
}

export function registerValueHover(
  cells: vscode.DocumentSelector,
  client: LanguageClient,
  kernels: Controller,
): vscode.Disposable[] {
  async function provideHover(document: vscode.TextDocument, at: vscode.Position): Promise<vscode.Hover | undefined> {
    const notebook = cellAt(document.uri)?.notebook;
    if (!notebook || !kernels.isLive(notebook)) return undefined;
    const found = await client.ask("expression", document, at);
    const summary = found && (await kernels.glance(notebook, "describe", { expression: found.code }));
    if (!found || !summary) return undefined;
    const linkTo = (command: Link["command"]): string => {
      const link: Link = { cell: document.uri.toString(), expression: found.code, command };
      // The editor decodes the address twice, and nothing but letters, digits, "-" and "_" is safe in it.
      return `command:${OPEN}?%22${Buffer.from(JSON.stringify(link)).toString("base64url")}%22`;
    };
    const markdown = new vscode.MarkdownString(summaryMarkdown(summary, linkTo));
    markdown.supportHtml = true;
    markdown.isTrusted = { enabledCommands: [OPEN] };
    return new vscode.Hover(markdown, rangeIn(document, found));
  }

  /** The expression is evaluated again, since nothing has kept its value alive. */
  async function open(encoded: string): Promise<void> {
    const { cell, expression, command } = JSON.parse(Buffer.from(encoded, "base64url").toString()) as Link;
    const notebook = cellAt(cell)?.notebook;
    const handle = notebook && (await kernels.query(notebook, "describe", { expression }))?.handle;
    if (!notebook || !handle) throw new Error("The kernel no longer has this value.");
    const target: ValueTarget = { notebook: notebook.uri.toString(), handle, name: expression.replace(/\s+/g, " ") };
    await vscode.commands.executeCommand(`dask-ts.${command}`, target);
  }

  return [
    vscode.languages.registerHoverProvider(cells, { provideHover }),
    vscode.commands.registerCommand(OPEN, (encoded: string) => reportingErrors(() => open(encoded))),
  ];
}
