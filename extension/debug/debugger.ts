// Runs a cell, or the task that made it fail, under the editor's JavaScript debugger.
import { randomUUID } from "node:crypto";
import { dirname } from "node:path";
import * as vscode from "vscode";
import { DEBUG_PROPERTIES, type FailedTask } from "../../kernel/base/messages.ts";
import type { Controller } from "../controller.ts";
import { notebookPathOf } from "../launch.ts";
import { type Answer, hideMachinery } from "./machinery.ts";
import { cellsToPaths, pathsToCells } from "./paths.ts";

const DEBUG_TYPE = "pwa-node";
/** The generated code that holds the variables which cells share. */
const SCOPE_SCRIPT = "**/dask-ts-cell:scope";

/** One attachment to a kernel. The debugger makes a session for it, and below that one for each thread. */
interface Attachment {
  readonly id: string;
  readonly notebook: vscode.NotebookDocument;
  readonly task: FailedTask | undefined;
  /** Says whether the breakpoints are set, or the debugger has gone. */
  readonly settle: (isReady: boolean) => void;
  root?: vscode.DebugSession;
}

/** The part of a message of the Debug Adapter Protocol that is read here. */
interface Message {
  readonly command?: string;
  arguments?: object;
  readonly body?: Answer;
}

export class Debugger implements vscode.Disposable {
  readonly #kernels: Controller;
  readonly #dist: string;
  readonly #attachments = new Map<vscode.NotebookDocument, Attachment>();
  readonly #subscriptions: vscode.Disposable;

  /** @param dist The folder of the kernel's own code, which stepping skips. */
  constructor(kernels: Controller, dist: string) {
    this.#kernels = kernels;
    this.#dist = dist;
    this.#subscriptions = vscode.Disposable.from(
      vscode.debug.registerDebugAdapterTrackerFactory(DEBUG_TYPE, {
        createDebugAdapterTracker: (session) => this.#track(session),
      }),
      vscode.debug.onDidTerminateDebugSession((session) => {
        if (!session.parentSession) this.#attachmentOf(session)?.settle(false);
      }),
      // A paused kernel cannot stop.
      kernels.events.interrupt.event((notebook) => void this.#detach(notebook)),
      kernels.events.kernelEnd.event((notebook) => void this.#detach(notebook)),
    );
  }

  /** @param task If given, only this task runs, and the debugger stops where it throws. */
  async debug(cell: vscode.NotebookCell, task?: FailedTask): Promise<void> {
    const { notebook } = cell;
    const session = this.#kernels.sessionOf(notebook);
    if (!session) return;
    if (session.isBusy || this.#attachments.has(notebook)) {
      return void vscode.window.showWarningMessage(
        "A cell is running. Wait for it, or interrupt it, before you debug.",
      );
    }
    const isReady = new Promise<boolean>((settle) => {
      this.#attachments.set(notebook, { id: randomUUID(), notebook, task, settle });
    });
    try {
      session.startKernel();
      const address = await this.#kernels.query(notebook, "openDebugger", {});
      const options = { suppressSaveBeforeStart: true };
      const hasStarted = await vscode.debug.startDebugging(undefined, this.#configuration(cell, address), options);
      if (hasStarted && (await isReady)) await session.run(cell, task ? "task" : "cell");
    } finally {
      await this.#detach(notebook);
      await this.#kernels.glance(notebook, "closeDebugger", {});
      this.#attachments.delete(notebook);
    }
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  #configuration({ notebook, index }: vscode.NotebookCell, address: string): vscode.DebugConfiguration {
    const attachment = this.#attachments.get(notebook);
    return {
      type: DEBUG_TYPE,
      request: "attach",
      name: attachment?.task ? `Task ${attachment.task.name}` : `Cell ${index + 1}`,
      daskTsAttachment: attachment?.id,
      websocketAddress: address,
      cwd: dirname(notebookPathOf(notebook.uri)),
      skipFiles: ["<node_internals>/**", SCOPE_SCRIPT, `${this.#dist.replaceAll("\\", "/")}/**`],
      // Every source map is inline, so none is searched for, and each is read before its script runs.
      outFiles: [],
      resolveSourceMapLocations: null,
      pauseForSourceMap: true,
      customPropertiesGenerator: `function () { return globalThis.${DEBUG_PROPERTIES}?.(this) ?? this; }`,
      autoAttachChildProcesses: false,
      attachExistingChildren: false,
      internalConsoleOptions: "neverOpen",
    };
  }

  async #detach(notebook: vscode.NotebookDocument): Promise<void> {
    const attachment = this.#attachments.get(notebook);
    attachment?.settle(false);
    if (attachment?.root) await vscode.debug.stopDebugging(attachment.root).then(undefined, () => undefined);
  }

  #attachmentOf(session: vscode.DebugSession): Attachment | undefined {
    if (session.parentSession) return this.#attachmentOf(session.parentSession);
    return [...this.#attachments.values()].find(({ id }) => id === session.configuration.daskTsAttachment);
  }

  /** The editor does not promise that a tracker may change messages, so a test in the editor checks that it can. */
  #track(session: vscode.DebugSession): vscode.DebugAdapterTracker | undefined {
    const attachment = this.#attachmentOf(session);
    if (!attachment) return undefined;
    const { notebook, task } = attachment;
    if (!session.parentSession) attachment.root = session;
    const isMainThread = session.parentSession !== undefined && !session.parentSession.parentSession;
    return {
      onWillReceiveMessage(message: Message) {
        cellsToPaths(message, notebook);
        if (task && isMainThread && message.command === "setExceptionBreakpoints") {
          message.arguments = { filters: [], filterOptions: [{ filterId: "all", condition: task.condition }] };
        }
      },
      onDidSendMessage(message: Message) {
        pathsToCells(message, notebook);
        hideMachinery(message.body);
        if (isMainThread && message.command === "configurationDone") attachment.settle(true);
      },
    };
  }
}
