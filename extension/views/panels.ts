// Views beside a notebook. A notebook has one panel of each title, which closes with it.
import * as vscode from "vscode";
import type { Ask, Page, ViewRequest } from "../../kernel/base/views.ts";
import type { Controller } from "../controller.ts";
import { pageHtml } from "./page-html.ts";
import { serve } from "./requests.ts";

export const WEBVIEW_OPTIONS: vscode.WebviewOptions = { enableScripts: true, localResourceRoots: [] };

export function connect(webview: vscode.Webview, ask: Ask, home: vscode.Uri): void {
  webview.onDidReceiveMessage(async (request: ViewRequest) => {
    const reply = await serve(request, ask, home);
    if (reply) await webview.postMessage(reply);
  });
}

export class Panels implements vscode.Disposable {
  readonly #open = new Set<{ notebook: vscode.NotebookDocument; panel: vscode.WebviewPanel }>();
  readonly #closing = vscode.workspace.onDidCloseNotebookDocument((closed) => {
    for (const { notebook, panel } of this.#open) if (notebook === closed) panel.dispose();
  });

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly kernels: Controller,
  ) {}

  show(notebook: vscode.NotebookDocument, page: Page): void {
    const known = [...this.#open].find((entry) => entry.notebook === notebook && entry.panel.title === page.title);
    const panel = known?.panel ?? this.#create(notebook, page.title);
    panel.webview.html = pageHtml(this.context, page);
    panel.reveal(undefined, true);
  }

  dispose(): void {
    this.#closing.dispose();
    for (const { panel } of this.#open) panel.dispose();
  }

  #create(notebook: vscode.NotebookDocument, title: string): vscode.WebviewPanel {
    const viewColumn = [...this.#open].at(-1)?.panel.viewColumn ?? vscode.ViewColumn.Beside;
    const place = { viewColumn, preserveFocus: true };
    const panel = vscode.window.createWebviewPanel("dask-ts.view", title, place, WEBVIEW_OPTIONS);
    const entry = { notebook, panel };
    this.#open.add(entry);
    panel.onDidDispose(() => this.#open.delete(entry));
    connect(panel.webview, (name, args) => this.kernels.query(notebook, name, args), notebook.uri);
    return panel;
  }
}
