// Completions in a cell: TypeScript's, the paths of files, and the columns of the kernel's frames.
import * as vscode from "vscode";
import type { TableColumn } from "../../kernel/base/views.ts";
import { cellAt } from "../cells.ts";
import type { Controller } from "../controller.ts";
import { type LanguageClient, rangeIn } from "./client.ts";
import type { Completion } from "./protocol.ts";
import { columnCode } from "./quoting.ts";

const Kind = vscode.CompletionItemKind;

const KINDS = new Map([
  ["method", Kind.Method],
  ["function", Kind.Function],
  ["local function", Kind.Function],
  ["property", Kind.Property],
  ["getter", Kind.Property],
  ["class", Kind.Class],
  ["interface", Kind.Interface],
  ["type", Kind.TypeParameter],
  ["enum", Kind.Enum],
  ["enum member", Kind.EnumMember],
  ["module", Kind.Module],
  ["external module name", Kind.Module],
  ["keyword", Kind.Keyword],
  ["string", Kind.Constant],
  ["directory", Kind.Folder],
  ["script", Kind.File],
]);

export const TRIGGERS = [".", '"', "'", "`", "/"];

const SUGGEST_AGAIN = { command: "editor.action.triggerSuggest", title: "" };

export class Completions implements vscode.CompletionItemProvider {
  readonly #client: LanguageClient;
  readonly #kernels: Controller;
  /** Where the latest completions were asked for. */
  #place: readonly [vscode.TextDocument, vscode.Position] | undefined;

  constructor(client: LanguageClient, kernels: Controller) {
    this.#client = client;
    this.#kernels = kernels;
  }

  async provideCompletionItems(
    document: vscode.TextDocument,
    position: vscode.Position,
    _token: vscode.CancellationToken,
    { triggerCharacter: trigger }: vscode.CompletionContext,
  ): Promise<vscode.CompletionItem[]> {
    this.#place = [document, position];
    const [columns, typed = []] = await Promise.all([
      this.#columns(document, position),
      this.#client.ask("completions", document, position, { trigger }),
    ]);
    const names = new Set(columns.map(({ label }) => (label as vscode.CompletionItemLabel).label));
    return [...columns, ...typed.filter(({ name }) => !names.has(name)).map((entry) => itemOf(entry, document))];
  }

  async resolveCompletionItem(item: vscode.CompletionItem): Promise<vscode.CompletionItem> {
    const name = item.label;
    if (!this.#place || typeof name !== "string") return item;
    const details = await this.#client.ask("completionDetails", ...this.#place, { name });
    return Object.assign(item, {
      detail: details?.code,
      documentation: new vscode.MarkdownString(details?.documentation),
    });
  }

  async #columns(document: vscode.TextDocument, position: vscode.Position): Promise<vscode.CompletionItem[]> {
    const notebook = cellAt(document.uri)?.notebook;
    if (!notebook || !this.#kernels.isLive(notebook)) return [];
    const slot = await this.#client.ask("columnSlot", document, position);
    if (!slot) return [];
    const asked = slot.frames.map((expression) => this.#kernels.glance(notebook, "columns", { expression }));
    const columns: readonly TableColumn[] = (await Promise.all(asked)).find((found) => found?.length) ?? [];
    return columns.map(({ name, type }, at) =>
      Object.assign(new vscode.CompletionItem({ label: name, description: type }, Kind.Field), {
        insertText: columnCode(name, slot.form),
        filterText: slot.form === "property" ? `.${name}` : name,
        range: rangeIn(document, slot.span),
        // In the frame's order, and before all else.
        sortText: String(at).padStart(9, "0"),
      }),
    );
  }
}

function itemOf(
  { name, kind, sortText, insertText, span }: Completion,
  document: vscode.TextDocument,
): vscode.CompletionItem {
  const range = span && rangeIn(document, span);
  // The editor matches what the item would replace, which begins with the dot for `a["b c"]`.
  const filterText = range && document.getText(range).startsWith(".") && kind === "property" ? `.${name}` : undefined;
  const command = kind === "directory" ? SUGGEST_AGAIN : undefined;
  const item = new vscode.CompletionItem(name, KINDS.get(kind) ?? Kind.Variable);
  return Object.assign(item, { sortText, insertText, range, filterText, command });
}
