// One kernel process and the pipes to it. This file knows nothing of VS Code.
import { type ChildProcess, spawn } from "node:child_process";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import type { Duplex } from "node:stream";
import type { EditorMessage, KernelMessage, KernelSettings, Reply } from "../kernel/base/messages.ts";

export interface Launch {
  /** Node, or Electron, which then runs as Node. */
  readonly node: string;
  readonly program: string;
  readonly notebookPath: string;
  readonly settings: KernelSettings;
}

export interface KernelListener {
  onMessage(message: Exclude<KernelMessage, Reply>): void;
  /** Called once, unless `end` came first. `cause` is such as "exit code 3". */
  onDeath(cause: string): void;
}

/** How long a kernel may take to remove its temporary files and leave, before it is killed. */
const LEAVING_MS = 1500;
/** How long a dead kernel's pipes are read. A process that it started may hold them open for ever. */
const LAST_WORDS_MS = 200;

/** The inspector's address is the only key to the kernel. The last flag keeps its port from telling it to all who ask. */
export const NODE_FLAGS = ["--no-force-async-hooks-checks", "--no-warnings", "--inspect-publish-uid=stderr"];
/** What Node then writes to standard error, the address included. It is kept out of the cells' output. */
const INSPECTOR_NEWS =
  /(Debugger (listening|ending) on ws:\S+|For help, see: https:\/\/nodejs\.org\S+|Debugger attached\.|Waiting for the debugger to disconnect\.\.\.)\r?\n/g;

const URGENT_QUERIES = ["describe", "columns", "activity", "cluster", "status"];
const ENDED = "The kernel has ended.";

const HAS_PROCESS_GROUPS = process.platform !== "win32";

export class KernelProcess {
  readonly #child: ChildProcess;
  readonly #channel: Duplex;
  readonly #death: Promise<string>;
  readonly #unanswered = new Map<number, (reply: Omit<Reply, "type" | "id">) => void>();
  #queryCount = 0;
  #isDead = false;
  #listener: KernelListener | undefined;

  constructor({ node, program, notebookPath, settings }: Launch, listener: KernelListener) {
    this.#listener = listener;
    this.#child = spawn(node, [...NODE_FLAGS, program, notebookPath, JSON.stringify(settings)], {
      cwd: dirname(notebookPath),
      // On Linux the tunable gives large blocks huge pages, which cost far less to touch for the first time.
      env: { GLIBC_TUNABLES: "glibc.malloc.hugetlb=1", ...process.env, ELECTRON_RUN_AS_NODE: "1" },
      detached: HAS_PROCESS_GROUPS,
      // On Windows, only an overlapped pipe can be written while a read of it waits. Elsewhere it is a plain one.
      stdio: ["ignore", "pipe", "pipe", "overlapped"],
      windowsHide: true,
    });
    this.#death = this.#awaitDeath();
    void this.#death.then((cause) => {
      this.#isDead = true;
      for (const settle of this.#unanswered.values()) settle({ error: ENDED });
      this.#listener?.onDeath(cause);
    });
    this.#channel = this.#child.stdio[3] as Duplex;
    // A broken pipe means that the kernel is dead, which its exit reports.
    createInterface(this.#channel)
      .on("line", (line) => this.#receive(parseMessage(line)))
      .on("error", () => undefined);
    for (const name of ["stdout", "stderr"] as const) {
      const forward = (written: string): void => {
        const text = name === "stderr" ? written.replace(INSPECTOR_NEWS, "") : written;
        if (text) this.#listener?.onMessage({ type: "stream", name, text });
      };
      this.#child[name]?.setEncoding("utf8").on("data", forward);
    }
  }

  send(message: EditorMessage): void {
    this.#channel.write(`${JSON.stringify(message)}\n`);
  }

  query(name: string, args: unknown): Promise<unknown> {
    if (this.#isDead) return Promise.reject(new Error(ENDED));
    const id = ++this.#queryCount;
    this.send({ type: "query", id, name, args, isUrgent: URGENT_QUERIES.includes(name) });
    return new Promise((resolve, reject) => {
      this.#unanswered.set(id, ({ result, error }) =>
        error === undefined ? resolve(result) : reject(new Error(error)),
      );
    });
  }

  /** Ends the kernel and the processes that it started. The listener hears no more. */
  async end(): Promise<void> {
    this.#listener = undefined;
    this.#channel.end();
    const timer = setTimeout(() => this.#kill(), LEAVING_MS);
    await this.#death;
    clearTimeout(timer);
  }

  #receive(message: KernelMessage): void {
    if (message.type !== "reply") return this.#listener?.onMessage(message);
    this.#unanswered.get(message.id)?.(message);
    this.#unanswered.delete(message.id);
  }

  #awaitDeath(): Promise<string> {
    return new Promise((resolve) => {
      this.#child.on("error", (error) => resolve(error.message));
      this.#child.on("exit", (code, signal) => {
        this.#kill();
        const timer = setTimeout(() => this.#child.stdio.forEach((pipe) => pipe?.destroy()), LAST_WORDS_MS);
        this.#child.on("close", () => {
          clearTimeout(timer);
          resolve(signal ? `signal ${signal}` : `exit code ${code}`);
        });
      });
    });
  }

  #kill(): void {
    const { pid } = this.#child;
    if (!HAS_PROCESS_GROUPS || pid === undefined) return void this.#child.kill();
    try {
      process.kill(-pid, "SIGKILL");
    } catch {
      // The group is empty already.
    }
  }
}

/** A kernel that dies while it writes leaves half a line. */
function parseMessage(line: string): KernelMessage {
  try {
    return JSON.parse(line) as KernelMessage;
  } catch {
    return { type: "stream", name: "stderr", text: "A message from the kernel could not be read.\n" };
  }
}
