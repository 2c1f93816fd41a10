// One notebook's queue of cells and its kernel, which starts with the first cell that runs.
import { basename } from "node:path";
import * as vscode from "vscode";
import type { Debugged, KernelMessage, Reply } from "../kernel/base/messages.ts";
import { CellRun } from "./cell-run.ts";
import { debugPathOf } from "./debug/paths.ts";
import type { ErrorMarks } from "./error-marks.ts";
import type { KernelEvents } from "./kernel-events.ts";
import { KernelProcess, type Launch } from "./kernel-process.ts";
import { describeFailedLaunch, launchFor } from "./launch.ts";
import { COMMANDS } from "./names.ts";
import { showError, withoutLinks } from "./notifications.ts";
import type { ProgressBars } from "./progress.ts";

/** What the sessions of all notebooks share. */
export interface Workbench {
  readonly controller: vscode.NotebookController;
  readonly program: string;
  readonly progress: ProgressBars;
  readonly marks: ErrorMarks;
  readonly events: KernelEvents;
}

/** Stop cannot reach a cell that is blocked in a system call. After this long, a restart is offered. */
const STUCK_MS = 5000;

export class Session {
  readonly #notebook: vscode.NotebookDocument;
  readonly #workbench: Workbench;
  #kernel: KernelProcess | undefined;
  #isReady = false;
  /** The cells that this kernel has been given. */
  #runCount = 0;
  #waiting: CellRun[] = [];
  #running: CellRun | undefined;
  /** Takes the kernel's output: the running cell, or else the one that ran last. */
  #latest: CellRun | undefined;
  /** What the kernel printed before it had a cell, which explains a failed start. */
  #earlyText = "";
  #stuckTimer: NodeJS.Timeout | undefined;

  constructor(notebook: vscode.NotebookDocument, workbench: Workbench) {
    this.#notebook = notebook;
    this.#workbench = workbench;
  }

  get isLive(): boolean {
    return this.#kernel !== undefined;
  }

  get isBusy(): boolean {
    return this.#running !== undefined || this.#waiting.length > 0;
  }

  async query(name: string, args: unknown): Promise<unknown> {
    return this.#kernel?.query(name, args);
  }

  startKernel(): void {
    if (!this.#kernel) this.#start();
  }

  /** Queues the cell, and settles when it has ended. */
  async run(cell: vscode.NotebookCell, debugged?: Debugged): Promise<void> {
    this.enqueue([cell], debugged);
    await [this.#running, ...this.#waiting].find((run) => run?.cell === cell)?.ended;
  }

  enqueue(cells: readonly vscode.NotebookCell[], debugged?: Debugged): void {
    const taken = new Set([this.#running, ...this.#waiting].map((run) => run?.cell));
    for (const cell of cells) {
      if (!taken.has(cell)) this.#waiting.push(new CellRun(this.#workbench.controller, cell, debugged));
    }
    this.startKernel();
    this.#runNext();
  }

  stop(): void {
    this.#workbench.events.interrupt.fire(this.#notebook);
    this.#cancelWaiting();
    if (!this.#running) return;
    this.#kernel?.send({ type: "stop" });
    this.#stuckTimer ??= setTimeout(() => void this.#offerRestart(), STUCK_MS);
  }

  /** Cells that are queued from now on run in the new kernel. */
  restart(): Promise<void> {
    this.#running?.note("The kernel was restarted.");
    const ended = this.end();
    this.#start();
    return ended;
  }

  async end(): Promise<void> {
    this.#finish(undefined);
    await this.#forgetKernel()?.end();
  }

  #start(): void {
    const launch = launchFor(this.#notebook.uri, this.#workbench.program);
    try {
      this.#kernel = new KernelProcess(launch, {
        onMessage: (message) => this.#receive(message),
        onDeath: (cause) => this.#mourn(launch, cause),
      });
    } catch (error) {
      this.#mourn(launch, (error as Error).message);
    }
  }

  #forgetKernel(): KernelProcess | undefined {
    const kernel = this.#kernel;
    this.#kernel = this.#latest = undefined;
    this.#isReady = false;
    this.#runCount = 0;
    this.#earlyText = "";
    if (kernel) this.#workbench.events.kernelEnd.fire(this.#notebook);
    return kernel;
  }

  #runNext(): void {
    while (this.#isReady && !this.#running && this.#waiting.length > 0) {
      const run = this.#waiting.shift() as CellRun;
      const { document, index } = run.cell;
      if (index < 0) {
        run.end(undefined);
        continue;
      }
      this.#latest?.flush();
      this.#running = this.#latest = run;
      this.#workbench.marks.clear(run.cell);
      run.start(++this.#runCount);
      const cell = {
        id: document.uri.toString(),
        number: index + 1,
        code: document.getText(),
        debugPath: debugPathOf(document.uri),
      };
      this.#kernel?.send({ type: "execute", cell, debugged: run.debugged });
      this.#workbench.events.cellStart.fire(run.cell);
    }
  }

  #receive(message: Exclude<KernelMessage, Reply>): void {
    switch (message.type) {
      case "ready":
        this.#isReady = true;
        this.#workbench.events.kernelStart.fire(this.#notebook);
        return this.#runNext();
      case "stream":
        if (!this.#latest) this.#earlyText += message.text;
        return this.#latest?.print(message.name, message.text);
      case "display":
        return this.#latest?.show(message.view);
      case "progress":
        return this.#running && this.#workbench.progress.show(this.#running.cell, message.progress);
      case "notice":
        return this.#workbench.events.notice.fire({ notebook: this.#notebook, notice: message.notice });
      case "error":
        if (this.#latest) this.#workbench.marks.mark(this.#latest.cell, message.error);
        if (this.#running && message.error.task) {
          this.#workbench.events.taskFailure.fire({ cell: this.#running.cell, task: message.error.task });
        }
        return this.#latest?.fail(message.error);
      case "done":
        if (message.outcome === "stopped") this.#running?.note("Stopped. Variables are kept.");
        this.#finish(message.outcome === "stopped" ? undefined : message.outcome === "ok");
        return this.#runNext();
    }
  }

  /** Ends the running cell. Later cells depend on it, so they run only after a success. */
  #finish(success: boolean | undefined): void {
    clearTimeout(this.#stuckTimer);
    const run = this.#running;
    this.#running = this.#stuckTimer = undefined;
    run?.end(success);
    if (!success) this.#cancelWaiting();
    if (!run) return;
    this.#workbench.progress.hide(run.cell);
    this.#workbench.events.cellEnd.fire(run.cell);
  }

  #cancelWaiting(): void {
    for (const run of this.#waiting.splice(0)) run.end(undefined);
  }

  #mourn(launch: Launch, cause: string): void {
    // A kernel that died before its first cell would do so again, so it waits to be asked.
    const hasRun = this.#runCount > 0;
    if (this.#isReady && !hasRun) return void this.#forgetKernel();
    const message = hasRun
      ? `The kernel crashed (${cause}) and was started again. Its variables are gone: run the cells that made them.`
      : `${describeFailedLaunch(launch, cause)}\n${this.#earlyText}`.trim();
    if (!this.#running) {
      this.#running = this.#waiting.shift();
      this.#running?.start(undefined);
    }
    if (this.#running) this.#running.fail({ name: "KernelError", message, stack: "" });
    else showError(`${this.#name}: ${message}`);
    this.#finish(false);
    this.#forgetKernel();
    if (hasRun) this.#start();
  }

  async #offerRestart(): Promise<void> {
    const stuck = this.#running;
    const question = `A cell of ${this.#name} does not answer Stop. Restarting the kernel ends it, and clears all variables.`;
    const answer = await vscode.window.showWarningMessage(withoutLinks(question), "Restart Kernel");
    if (answer && this.#running === stuck)
      await vscode.commands.executeCommand(COMMANDS.restartKernel, this.#notebook.uri);
  }

  get #name(): string {
    return basename(this.#notebook.uri.path);
  }
}
