// Opens a Parquet file as its schema and rows, with a kernel that lasts as long as the tab.
import { basename } from "node:path";
import * as vscode from "vscode";
import type { PagePart } from "../../kernel/base/views.ts";
import type { Controller } from "../controller.ts";
import { pageHtml } from "./page-html.ts";
import { connect, WEBVIEW_OPTIONS } from "./panels.ts";

export function registerParquetViewer(context: vscode.ExtensionContext, kernels: Controller): vscode.Disposable {
  async function open(uri: vscode.Uri, panel: vscode.WebviewPanel): Promise<PagePart> {
    if (uri.scheme !== "file") throw new Error("Only Parquet files on disk can be shown.");
    const kernel = kernels.startAlone();
    panel.onDidDispose(() => void kernel.dispose());
    connect(panel.webview, (name, args) => kernel.query(name, args), uri);
    return { ...(await kernel.query("openParquet", { path: uri.fsPath })), title: basename(uri.path) };
  }

  return vscode.window.registerCustomEditorProvider("dask-ts.parquet", {
    openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
    async resolveCustomEditor({ uri }, panel) {
      const { webview } = panel;
      webview.options = WEBVIEW_OPTIONS;
      const part = await open(uri, panel).catch((error: Error): PagePart => ({ kind: "error", text: error.message }));
      webview.html = pageHtml(context, { title: basename(uri.path), parts: [part] });
    },
  });
}
