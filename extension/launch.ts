// Where a notebook's kernel runs, and on which Node.
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import * as vscode from "vscode";
import type { Launch } from "./kernel-process.ts";
import { SETTINGS } from "./names.ts";
import { kernelSettings } from "./settings.ts";

export function launchFor(uri: vscode.Uri, program: string): Launch {
  return {
    node: vscode.workspace.getConfiguration(SETTINGS).get<string>("nodePath")?.trim() || process.execPath,
    program,
    notebookPath: notebookPathOf(uri),
    settings: kernelSettings(),
  };
}

export function notebookPathOf(uri: vscode.Uri): string {
  return uri.scheme === "file" ? uri.fsPath : join(defaultFolder(), basename(uri.path));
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
