// The kernel's helper thread. It owns the pipe to the editor, so output leaves, and Stop arrives, while a cell runs.
import { spawnSync } from "node:child_process";
import { Session } from "node:inspector";
import { Socket } from "node:net";
import { createInterface } from "node:readline";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type { EditorMessage, KernelMessage, Query } from "../base/messages.ts";
import { ANSWER_URGENT } from "../notebook/queries.ts";

export interface PipeData {
  /** The main thread's flag. It counts the stops that have been asked for and not yet carried out. */
  readonly stopFlag: Int32Array;
  /** The main thread can read this port in the middle of other work, without meeting any other message. */
  readonly urgentQueries: MessagePort;
}

export type FromPipe = EditorMessage | { readonly type: "terminated" };

/** `flush` asks for a signal once all earlier messages are written. */
export type ToPipe = KernelMessage | { readonly type: "flush"; readonly signal: Int32Array };

const EDITOR_FD = 3;
/** How long a cell has to stop by itself. */
const GRACE_MS = 300;
/** How long console output is gathered into one message. */
const GATHER_MS = 20;
/** How long an urgent query waits for the main thread to come to it. */
const PATIENCE_MS = 10;

const { stopFlag, urgentQueries } = workerData as PipeData;
const main = parentPort as MessagePort;
const editor = new Socket({ fd: EDITOR_FD });

let gathered: Extract<KernelMessage, { type: "stream" }> | undefined;
let isReady = false;
const unanswered = new Set<number>();
let grace: NodeJS.Timeout | undefined;

function write(message: KernelMessage): void {
  editor.write(`${JSON.stringify(message)}\n`);
}

function writeGathered(): void {
  if (gathered) write(gathered);
  gathered = undefined;
}

function forward(message: ToPipe): void {
  if (message.type === "stream" && message.name === gathered?.name) {
    gathered = { ...gathered, text: gathered.text + message.text };
    return;
  }
  writeGathered();
  if (message.type === "stream") {
    gathered = message;
    setTimeout(writeGathered, GATHER_MS);
  } else if (message.type === "flush") {
    editor.write("", () => {
      Atomics.store(message.signal, 0, 1);
      Atomics.notify(message.signal, 0);
    });
  } else {
    isReady ||= message.type === "ready";
    if (message.type === "reply") unanswered.delete(message.id);
    write(message);
  }
}

function receive(line: string): void {
  const message = JSON.parse(line) as EditorMessage;
  if (message.type === "query" && message.isUrgent) return askUrgently(message);
  if (message.type === "stop" && Atomics.add(stopFlag, 0, 1) === 0) startGrace();
  main.postMessage(message satisfies FromPipe);
}

function askUrgently(query: Query): void {
  unanswered.add(query.id);
  urgentQueries.postMessage(query);
  setTimeout(() => {
    if (unanswered.delete(query.id) && isReady) interrupt("Runtime.evaluate", { expression: `${ANSWER_URGENT}()` });
  }, PATIENCE_MS);
}

/** V8 carries out an inspector's command even while the main thread is in a loop. */
function interrupt(method: string, params: object, then?: () => void): void {
  const inspector = new Session();
  inspector.connectToMainThread();
  inspector.post(method, params, () => {
    inspector.disconnect();
    then?.();
  });
}

function startGrace(): void {
  clearTimeout(grace);
  grace = setTimeout(() => {
    if (Atomics.load(stopFlag, 0) === 0) return;
    // A kernel that is starting is busy, not stuck.
    if (isReady) terminateExecution();
    else startGrace();
  }, GRACE_MS);
}

/** Unwinds whatever the main thread is running, past every `catch`. */
function terminateExecution(): void {
  interrupt("Runtime.terminateExecution", {}, () => {
    main.postMessage({ type: "terminated" } satisfies FromPipe);
    startGrace();
  });
}

/** Ends the kernel and the processes that its cells started, whatever the main thread is doing. */
function endProcesses(): void {
  try {
    if (process.platform === "win32")
      spawnSync("taskkill", ["/pid", String(process.pid), "/T", "/F"], { windowsHide: true });
    else process.kill(-process.pid, "SIGKILL");
  } finally {
    // Reached if the kernel leads no process group.
    process.kill(process.pid, "SIGKILL");
  }
}

main.on("message", forward);
createInterface({ input: editor }).on("line", receive).on("close", endProcesses).on("error", endProcesses);
