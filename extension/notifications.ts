// Notifications that may hold the user's text, such as the name of a file or a column.
import * as vscode from "vscode";

/** A notification would turn [text](command:…) into a link. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

export function showError(message: string): void {
  void vscode.window.showErrorMessage(withoutLinks(message));
}

export async function reportingErrors(work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    showError((error as Error).message);
  }
}
