// Does what a view asks for, be it a cell's output or a panel.
import { homedir } from "node:os";
import { basename } from "node:path";
import * as vscode from "vscode";
import type { Ask, Place, Queries, ViewReply, ViewRequest } from "../../kernel/base/views.ts";
import { cellAt } from "../cells.ts";
import { reportingErrors } from "../notifications.ts";

/** A view may look at values that it was shown. It may not evaluate or change anything. */
const OPEN_TO_VIEWS: readonly (keyof Queries)[] = ["preview", "rows", "activity", "cluster"];

/** @param home The notebook or file that the view belongs to. */
export async function serve(request: ViewRequest, ask: Ask, home: vscode.Uri): Promise<ViewReply | undefined> {
  if (request.type === "query") return reply(request, ask);
  await reportingErrors(async () => {
    if (request.type === "reveal") await reveal(request.place);
    else if (request.type === "copy") await vscode.env.clipboard.writeText(request.text);
    else await saveAs(home, request.name, () => request.text);
  });
  return undefined;
}

async function reply({ id, name, args }: ViewRequest & { type: "query" }, ask: Ask): Promise<ViewReply> {
  try {
    if (!OPEN_TO_VIEWS.includes(name)) throw new Error(`A view cannot ask for ${name}.`);
    return { id, answer: await ask(name, args) };
  } catch (error) {
    return { id, error: (error as Error).message };
  }
}

/** Asks where to save, starting beside `home`. */
export async function saveAs(home: vscode.Uri, name: string, text: () => string): Promise<void> {
  const workspace = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());
  const folder = home.scheme === "untitled" ? workspace : vscode.Uri.joinPath(home, "..");
  const target = await vscode.window.showSaveDialog({ defaultUri: vscode.Uri.joinPath(folder, basename(name)) });
  if (target) await vscode.workspace.fs.writeFile(target, Buffer.from(text()));
}

async function reveal({ cellId, file, line }: Place): Promise<void> {
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  if (file !== undefined) return void (await vscode.window.showTextDocument(vscode.Uri.file(file), { selection }));
  const cell = cellAt(cellId ?? "");
  if (!cell) throw new Error("The cell that made this is no longer open.");
  const shown = vscode.window.visibleNotebookEditors.find(({ notebook }) => notebook === cell.notebook);
  await vscode.window.showTextDocument(cell.document, { selection, viewColumn: shown?.viewColumn });
}
