// Where a notebook's kernel runs, and on which Node.
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import * as vscode from "vscode";
import type { Launch } from "./kernel-process.ts";
import { SETTINGS } from "./names.ts";

export function launchFor({ uri }: vscode.NotebookDocument, program: string): Launch {
  const node = vscode.workspace.getConfiguration(SETTINGS).get<string>("nodePath")?.trim() || process.execPath;
  const notebookPath = uri.scheme === "file" ? uri.fsPath : join(defaultFolder(), basename(uri.path));
  return { node, program, notebookPath };
}

/** Stands in for the folder of a notebook that is not on disk. */
function defaultFolder(): string {
  return vscode.workspace.workspaceFolders?.find(({ uri }) => uri.scheme === "file")?.uri.fsPath ?? homedir();
}

export function describeFailedLaunch({ node, notebookPath }: Launch, cause: string): string {
  return (
    `The kernel could not start (${cause}). It runs "${node}" in "${dirname(notebookPath)}". ` +
    `Check that the folder exists, and that the setting ${SETTINGS}.nodePath is empty or names Node 20.20 or later.`
  );
}
