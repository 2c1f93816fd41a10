import * as vscode from "vscode";

export type TabKind = typeof vscode.TabInputNotebook | typeof vscode.TabInputText;

/** The tabs that show a file in one kind of editor. */
export function tabsOf(
  uri: vscode.Uri,
  kind: TabKind,
  among: readonly vscode.Tab[] = vscode.window.tabGroups.all.flatMap((group) => group.tabs),
): vscode.Tab[] {
  return among.filter(({ input }) => input instanceof kind && input.uri.toString() === uri.toString());
}
