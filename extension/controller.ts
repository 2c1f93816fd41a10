// Gives each open notebook a session, and ends it with the notebook.
import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import type { ControlQueries } from "../kernel/base/messages.ts";
import type { Ask, Queries } from "../kernel/base/views.ts";
import { isOurs } from "./cells.ts";
import { ErrorMarks } from "./error-marks.ts";
import { KernelEvents } from "./kernel-events.ts";
import { KernelProcess } from "./kernel-process.ts";
import { launchFor } from "./launch.ts";
import { CELL_LANGUAGE, NOTEBOOK_TYPE } from "./names.ts";
import { ProgressBars } from "./progress.ts";
import { Session, type Workbench } from "./session.ts";
import { kernelSettings, settingsSaved } from "./settings.ts";
import { tabsOf } from "./tabs.ts";

type AnyQueries = Queries & ControlQueries;

/** Nothing reaches a kernel that is blocked in a system call. */
const GLANCE_MS = 2000;

export class Controller implements vscode.Disposable {
  readonly controller: vscode.NotebookController;
  readonly events = new KernelEvents();
  readonly #sessions = new Map<vscode.NotebookDocument, Session>();
  readonly #workbench: Workbench;
  readonly #subscriptions: vscode.Disposable;

  /** @param program The kernel's script. */
  constructor(program: string) {
    const controller = vscode.notebooks.createNotebookController("dask-ts", NOTEBOOK_TYPE, "dask-ts");
    controller.description = "TypeScript on worker threads";
    controller.supportedLanguages = [CELL_LANGUAGE, "typescript"];
    controller.supportsExecutionOrder = true;
    controller.executeHandler = async (cells, notebook) => {
      await settingsSaved();
      this.sessionOf(notebook)?.enqueue(cells);
    };
    controller.interruptHandler = (notebook) => this.#sessions.get(notebook)?.stop();

    const prefer = (notebook: vscode.NotebookDocument): void => {
      if (isOurs(notebook)) controller.updateNotebookAffinity(notebook, vscode.NotebookControllerAffinity.Preferred);
    };
    vscode.workspace.notebookDocuments.forEach(prefer);

    const progress = new ProgressBars();
    const marks = new ErrorMarks();
    this.#workbench = { controller, program, progress, marks, events: this.events };
    this.controller = controller;
    this.#subscriptions = vscode.Disposable.from(
      controller,
      progress,
      marks,
      vscode.notebooks.registerNotebookCellStatusBarItemProvider(NOTEBOOK_TYPE, progress),
      vscode.workspace.onDidOpenNotebookDocument(prefer),
      vscode.workspace.onDidCloseNotebookDocument((notebook) => void this.#end(notebook)),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => this.#endWithTabs(closed)),
    );
  }

  isLive(notebook: vscode.NotebookDocument): boolean {
    return this.#sessions.get(notebook)?.isLive ?? false;
  }

  /** Settles when the cell has ended. */
  async run(cell: vscode.NotebookCell): Promise<void> {
    await this.sessionOf(cell.notebook)?.run(cell);
  }

  /** Starts the notebook's kernel, unless it has one. */
  start(notebook: vscode.NotebookDocument): void {
    this.sessionOf(notebook)?.startKernel();
  }

  /** Rejects if the notebook has no kernel. It never starts one. */
  async query<Name extends keyof AnyQueries>(
    notebook: vscode.NotebookDocument,
    name: Name,
    args: AnyQueries[Name]["args"],
  ): Promise<AnyQueries[Name]["answer"]> {
    const session = this.#sessions.get(notebook);
    if (!session?.isLive) throw new Error("This notebook's kernel is not running. Run a cell first.");
    return (await session.query(name, args)) as AnyQueries[Name]["answer"];
  }

  /** A query for something that is optional, and that the user will not wait for. It never rejects. */
  glance<Name extends keyof AnyQueries>(
    notebook: vscode.NotebookDocument,
    name: Name,
    args: AnyQueries[Name]["args"],
  ): Promise<AnyQueries[Name]["answer"] | undefined> {
    return Promise.race([this.query(notebook, name, args).catch(() => undefined), setTimeout(GLANCE_MS, undefined)]);
  }

  /** A kernel that belongs to no notebook. It only answers queries, on this machine, and runs none of the workspace's code. */
  startAlone(): { query: Ask; dispose(): void } {
    const launch = launchFor(vscode.Uri.parse("untitled:viewer"), this.#workbench.program);
    const kernel = new KernelProcess(
      { ...launch, settings: kernelSettings(["numWorkers", "memoryLimit"]) },
      { onMessage: () => undefined, onDeath: () => undefined },
    );
    return { query: kernel.query.bind(kernel) as Ask, dispose: () => void kernel.end() };
  }

  async restart(notebook: vscode.NotebookDocument): Promise<void> {
    const session = this.sessionOf(notebook);
    if (!session) return;
    await session.restart();
    vscode.window.setStatusBarMessage("$(debug-restart) The kernel was restarted", 3000);
  }

  async endAllKernels(): Promise<void> {
    await Promise.all([...this.#sessions.keys()].map((notebook) => this.#end(notebook)));
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  /** A notebook's kernel starts from its session, and an untrusted workspace gets none. */
  sessionOf(notebook: vscode.NotebookDocument): Session | undefined {
    if (!vscode.workspace.isTrusted) {
      void explainRestrictedMode();
      return undefined;
    }
    const session = this.#sessions.get(notebook) ?? new Session(notebook, this.#workbench);
    this.#sessions.set(notebook, session);
    return session;
  }

  async #end(notebook: vscode.NotebookDocument): Promise<void> {
    const session = this.#sessions.get(notebook);
    this.#sessions.delete(notebook);
    await session?.end();
  }

  /** A notebook that any extension has opened stays open for minutes after its last tab closes. */
  #endWithTabs(closed: readonly vscode.Tab[]): void {
    for (const notebook of this.#sessions.keys()) {
      const hasLostTab = tabsOf(notebook.uri, vscode.TabInputNotebook, closed).length > 0;
      if (hasLostTab && tabsOf(notebook.uri, vscode.TabInputNotebook).length === 0) void this.#end(notebook);
    }
  }
}

async function explainRestrictedMode(): Promise<void> {
  const message = "dask-ts runs no code in a workspace that is not trusted.";
  const answer = await vscode.window.showWarningMessage(message, "Manage Workspace Trust");
  if (answer) await vscode.commands.executeCommand("workbench.trust.manage");
}
