import * as vscode from "vscode";
import { registerCommands } from "./commands.ts";
import { Controller } from "./controller.ts";
import { NOTEBOOK_TYPE } from "./names.ts";
import { serializer } from "./serializer.ts";
import { registerViews } from "./views/register.ts";

let controller: Controller | undefined;

export function activate(context: vscode.ExtensionContext): void {
  controller = new Controller(context.asAbsolutePath("dist/kernel.js"));
  context.subscriptions.push(
    vscode.workspace.registerNotebookSerializer(NOTEBOOK_TYPE, serializer, { transientOutputs: true }),
    controller,
    ...registerCommands(controller),
  );
  registerViews(context, controller);
}

export async function deactivate(): Promise<void> {
  await controller?.endAllKernels();
}
