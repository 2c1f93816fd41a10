// The extension's end of the language service. The thread starts with the first request, and again if it has died.
import { dirname, join } from "node:path";
import { Worker } from "node:worker_threads";
import * as vscode from "vscode";
import { cellAt, codeCells } from "../cells.ts";
import { notebookPathOf } from "../launch.ts";
import type { FromService, Requests, Span, ToService } from "./protocol.ts";
import type { Typings } from "./service/project.ts";

export class LanguageClient implements vscode.Disposable {
  readonly #dist: string;
  readonly #unanswered = new Map<number, (reply: Omit<FromService, "id">) => void>();
  readonly #closing = vscode.workspace.onDidCloseNotebookDocument(({ uri }) =>
    this.#worker?.postMessage({ closed: uri.toString() } satisfies ToService),
  );
  #worker: Worker | undefined;
  #requestCount = 0;

  constructor(dist: string) {
    this.#dist = dist;
  }

  /** Gives nothing for a document that is no cell of an open notebook. */
  async ask<Name extends keyof Requests>(
    name: Name,
    document: vscode.TextDocument,
    position = new vscode.Position(0, 0),
    args: Requests[Name]["args"] = {},
  ): Promise<Requests[Name]["answer"] | undefined> {
    const owner = cellAt(document.uri)?.notebook;
    if (!owner) return undefined;
    const cells = codeCells(owner).map(({ document }) => ({ id: document.uri.toString(), text: document.getText() }));
    const notebook = { id: owner.uri.toString(), folder: dirname(notebookPathOf(owner.uri)), cells };
    const cursor = { cell: document.uri.toString(), offset: document.offsetAt(position) };
    const id = ++this.#requestCount;
    (this.#worker ??= this.#start()).postMessage({ id, name, notebook, cursor, args } satisfies ToService);
    const { answer, error } = await new Promise<Omit<FromService, "id">>((settle) => this.#unanswered.set(id, settle));
    this.#unanswered.delete(id);
    if (error !== undefined) throw new Error(error);
    return answer as Requests[Name]["answer"];
  }

  dispose(): void {
    this.#closing.dispose();
    void this.#worker?.terminate();
  }

  #start(): Worker {
    const workerData: Typings = {
      library: join(this.#dist, "types/entry/library.d.ts"),
      packages: join(this.#dist, "node_modules"),
    };
    return new Worker(join(this.#dist, "language.cjs"), { workerData })
      .on("message", (reply: FromService) => this.#unanswered.get(reply.id)?.(reply))
      .on("error", ({ message }: Error) => {
        this.#worker = undefined;
        for (const settle of this.#unanswered.values()) settle({ error: message });
      });
  }
}

export function rangeIn(document: vscode.TextDocument, { start, end }: Span): vscode.Range {
  return new vscode.Range(document.positionAt(start), document.positionAt(end));
}
