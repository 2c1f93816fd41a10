// One run of a cell: its state in the editor, and its output, which is sent in batches and cut when it is huge.
import * as vscode from "vscode";
import type { CellError, Debugged } from "../kernel/base/messages.ts";
import type { View } from "../kernel/base/views.ts";
import { errorOutput, noteOutput, viewOutput } from "./outputs.ts";

type StreamName = "stdout" | "stderr";

/** Text that is gathered from many writes. */
interface Printed {
  readonly name: StreamName;
  text: string;
}

const BATCH_MS = 50;
/** The kernel cuts what it prints sooner. These also bound large views, and the output of processes that it starts. */
const MAX_BYTES = 8_000_000;
const MAX_OUTPUTS = 2000;

export class CellRun {
  #settle = (): void => undefined;
  /** Settles when the run has ended, in whichever way. */
  readonly ended = new Promise<void>((resolve) => (this.#settle = resolve));
  readonly #controller: vscode.NotebookController;
  /** Absent once the run has ended. */
  #execution: vscode.NotebookCellExecution | undefined;
  #summary: { order?: number; startTime?: number; endTime?: number; success?: boolean } = {};
  #unsent: (Printed | vscode.NotebookCellOutput)[] = [];
  /** The last output, if it is a stream that more text can join. */
  #open: { name: StreamName; output: vscode.NotebookCellOutput } | undefined;
  #timer: NodeJS.Timeout | undefined;
  #bytes = 0;
  #outputCount = 0;
  #isCut = false;
  #hasFailed = false;

  /** The cell shows as pending until it starts. */
  constructor(
    controller: vscode.NotebookController,
    readonly cell: vscode.NotebookCell,
    readonly debugged: Debugged | undefined,
  ) {
    this.#controller = controller;
    this.#execution = controller.createNotebookCellExecution(cell);
  }

  start(order: number | undefined): void {
    this.#summary = { order, startTime: Date.now() };
    if (!this.#execution) return;
    this.#begin(this.#execution);
    ignoreRefusal(this.#execution.clearOutput());
  }

  print(name: StreamName, text: string): void {
    if (this.#isCut) return;
    const kept = text.slice(0, MAX_BYTES - this.#bytes);
    const last = this.#unsent.at(-1);
    if (last && "text" in last && last.name === name) last.text += kept;
    else this.#add({ name, text: kept }, !last && this.#open?.name === name);
    this.#spend(Buffer.byteLength(text));
  }

  show(view: View): void {
    if (this.#isCut) return;
    const output = viewOutput(view);
    this.#add(output);
    this.#spend(output.items[0].data.byteLength);
  }

  /** The first error is shown however much came before it. */
  fail(error: CellError): void {
    if (this.#isCut && this.#hasFailed) return;
    this.#hasFailed = true;
    this.#add(errorOutput(error));
    this.#spend(error.message.length);
  }

  note(text: string): void {
    this.#add(noteOutput(text));
  }

  /** @param success `undefined` if the run was stopped or never started. */
  end(success: boolean | undefined): void {
    this.flush();
    Object.assign(this.#summary, { success, endTime: this.#summary.startTime && Date.now() });
    this.#execution?.end(success, this.#summary.endTime);
    this.#execution = undefined;
    this.#settle();
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#unsent.length === 0) return;
    if (this.#execution) this.#send(this.#execution);
    else this.#sendLate();
  }

  #begin(execution: vscode.NotebookCellExecution): void {
    execution.executionOrder = this.#summary.order;
    execution.start(this.#summary.startTime);
  }

  #add(output: Printed | vscode.NotebookCellOutput, joinsLast = false): void {
    this.#unsent.push(output);
    if (!joinsLast) this.#outputCount++;
    this.#timer ??= setTimeout(() => this.flush(), BATCH_MS);
  }

  #spend(bytes: number): void {
    this.#bytes += bytes;
    if (this.#isCut || (this.#bytes < MAX_BYTES && this.#outputCount < MAX_OUTPUTS)) return;
    this.#isCut = true;
    this.note("The rest of this cell's output is not shown. To see all of it, use: dask-ts run FILE");
  }

  #send(execution: vscode.NotebookCellExecution): void {
    for (const next of this.#unsent.splice(0)) {
      if (!("text" in next)) {
        this.#open = undefined;
        ignoreRefusal(execution.appendOutput(next));
        continue;
      }
      const item = vscode.NotebookCellOutputItem[next.name](next.text);
      if (this.#open?.name === next.name && this.cell.outputs.length > 0) {
        ignoreRefusal(execution.appendOutputItems(item, this.#open.output));
      } else {
        this.#open = { name: next.name, output: new vscode.NotebookCellOutput([item]) };
        ignoreRefusal(execution.appendOutput(this.#open.output));
      }
    }
  }

  /** Only an execution can change a cell's output, so late output gets a brief one that repeats the first one's summary. */
  #sendLate(): void {
    try {
      const execution = this.#controller.createNotebookCellExecution(this.cell);
      this.#begin(execution);
      this.#send(execution);
      execution.end(this.#summary.success, this.#summary.endTime);
    } catch {
      // The cell is gone, or is about to run again, which clears its output.
      this.#unsent = [];
    }
  }
}

/** The editor refuses a change only when the cell has been deleted or the notebook closed. */
function ignoreRefusal(change: Thenable<void>): void {
  change.then(undefined, () => undefined);
}
