import * as vscode from "vscode";
import { registerCommands } from "./commands.ts";
import { Controller } from "./controller.ts";
import { registerDebugging } from "./debug/register.ts";
import { registerLanguage } from "./language/register.ts";
import { NOTEBOOK_TYPE } from "./names.ts";
import { registerPickers } from "./pickers.ts";
import { serializer } from "./serializer.ts";
import { registerStatus } from "./status.ts";
import { registerViews } from "./views/register.ts";

let controller: Controller | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const dist = context.asAbsolutePath("dist");
  controller = new Controller(context.asAbsolutePath("dist/kernel.js"));
  context.subscriptions.push(
    vscode.workspace.registerNotebookSerializer(NOTEBOOK_TYPE, serializer, { transientOutputs: true }),
    controller,
    ...registerCommands(controller, context.extensionUri),
    ...registerLanguage(dist, controller),
    ...registerDebugging(dist, controller),
    ...registerPickers(),
    ...registerStatus(controller),
  );
  registerViews(context, controller);
}

export async function deactivate(): Promise<void> {
  await controller?.endAllKernels();
}
