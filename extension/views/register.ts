// Wires the views into the editor.
import { basename } from "node:path";
import * as vscode from "vscode";
import type { PagePart, ViewRequest } from "../../kernel/base/views.ts";
import { cellOf, notebookAt } from "../cells.ts";
import { FILE_ENDING } from "../names.ts";
import type { Controller } from "../controller.ts";
import { reportingErrors } from "../notifications.ts";
import { notebookPage } from "./notebook-page.ts";
import { pageHtml } from "./page-html.ts";
import { Panels } from "./panels.ts";
import { registerParquetViewer } from "./parquet.ts";
import { saveAs, serve } from "./requests.ts";
import { SavedOutputs } from "./saved-outputs.ts";
import { registerTimelineLinks } from "./timeline-links.ts";
import { type ValueTarget, Variables } from "./variables.ts";

export function registerViews(context: vscode.ExtensionContext, kernels: Controller): void {
  const panels = new Panels(context, kernels);
  const variables = new Variables(kernels);

  function lastNotebook(): vscode.NotebookDocument {
    if (!variables.notebook || variables.notebook.isClosed) throw new Error("Open a dask-ts notebook first.");
    return variables.notebook;
  }

  async function pickVariable(mustBeLazy: boolean): Promise<ValueTarget | undefined> {
    const items = (await variables.getChildren()).filter(({ isLazy }) => isLazy || !mustBeLazy);
    if (items.length === 0) throw new Error("The kernel has no collections. Run a cell that makes one.");
    const choices = items.map((item) => ({ ...item, label: item.name }));
    return vscode.window.showQuickPick(choices, { placeHolder: "Choose a variable" });
  }

  async function showValue(query: "graph" | "view", title: string, given?: ValueTarget): Promise<void> {
    const target = given?.handle ? given : await pickVariable(query === "graph");
    if (!target) return;
    const notebook = notebookOf(target);
    const view = await kernels.query(notebook, query, { handle: target.handle });
    panels.show(notebook, { title: target.name ? `${title} of ${target.name}` : title, parts: [view] });
  }

  async function timelineOf({ notebook, document }: vscode.NotebookCell): Promise<PagePart[]> {
    const timeline = await kernels.query(notebook, "timeline", { cellId: document.uri.toString() });
    return timeline ? [timeline] : [];
  }

  const commands = {
    showGraph: (target?: ValueTarget) => showValue("graph", "Graph", target),
    showPreview: (target?: ValueTarget) => showValue("view", "Preview", target),
    async freeVariable(target: Required<ValueTarget>) {
      await kernels.query(notebookOf(target), "free", { name: target.name });
      variables.refresh();
    },
    showDashboard: () => panels.show(lastNotebook(), { title: "Dask Dashboard", parts: [{ kind: "dashboard" }] }),
    async showTimeline(target?: vscode.NotebookCell) {
      const cell = cellOf(target);
      if (!cell) return;
      const parts = await timelineOf(cell);
      if (parts.length === 0) throw new Error("This cell has run no tasks since the kernel started.");
      panels.show(cell.notebook, { title: `Timeline of cell ${cell.index + 1}`, parts });
    },
    async profileCell(target?: vscode.NotebookCell) {
      const cell = cellOf(target);
      if (!cell) return;
      const { notebook, index } = cell;
      kernels.start(notebook);
      await kernels.query(notebook, "startProfile", {});
      await kernels.run(cell);
      const parts = [await kernels.query(notebook, "endProfile", {}), ...(await timelineOf(cell))];
      panels.show(notebook, { title: `Profile of cell ${index + 1}`, parts });
    },
    exportNotebook() {
      const notebook = lastNotebook();
      const name = `${basename(notebook.uri.path, FILE_ENDING)}.html`;
      return saveAs(notebook.uri, name, () => pageHtml(context, notebookPage(notebook)));
    },
  };

  context.subscriptions.push(
    panels,
    variables,
    new SavedOutputs(context, kernels.controller),
    registerTimelineLinks(kernels),
    registerParquetViewer(context, kernels),
    serveOutputs(kernels),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`dask-ts.${name}`, (target: never) => reportingErrors(async () => run(target))),
    ),
  );
}

function notebookOf(target: ValueTarget): vscode.NotebookDocument {
  const notebook = notebookAt(target.notebook);
  if (!notebook) throw new Error("The notebook is no longer open.");
  return notebook;
}

function serveOutputs(kernels: Controller): vscode.Disposable {
  const messaging = vscode.notebooks.createRendererMessaging("dask-ts-views");
  return messaging.onDidReceiveMessage(async ({ editor, message }) => {
    const { notebook } = editor;
    const reply = await serve(
      message as ViewRequest,
      (name, args) => kernels.query(notebook, name, args),
      notebook.uri,
    );
    if (reply) await messaging.postMessage(reply, editor);
  });
}
