// The process behind a notebook: `node kernel.js NOTEBOOK_PATH [SETTINGS_AS_JSON]`, with JSON lines to and from the
// editor on descriptor 3.
import { resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { MessageChannel, Worker } from "node:worker_threads";
import { cellRecordings } from "../api/cell-recordings.ts";
import { answer } from "../api/inspection.ts";
import { onProgress, resetRuntime, startWorkers, stopComputations } from "../api/runtime.ts";
import { assetPath } from "../base/assets.ts";
import { setDisplay } from "../base/display.ts";
import { Stopped } from "../base/errors.ts";
import type { CellSource, ControlQueries, Debugged, KernelSettings } from "../base/messages.ts";
import { stopFlag } from "../base/stop.ts";
import { drawBarsForCells } from "../diagnostics/progress-bar.ts";
import { CONTROL } from "../notebook/control.ts";
import { computeOnThisThread, leaveThisThread } from "../notebook/debugger.ts";
import { FailedTasks } from "../notebook/failed-tasks.ts";
import { describeFailure } from "../notebook/failures.ts";
import { Output } from "../notebook/output.ts";
import { parseScript } from "../notebook/parse.ts";
import { ProgressThrottle } from "../notebook/progress.ts";
import { serveQueries } from "../notebook/queries.ts";
import { Session } from "../notebook/session.ts";
import type { FromPipe, PipeData, ToPipe } from "./pipe.ts";
import { optimizeOnlyHotCode } from "./tiering.ts";

interface Run {
  outcome: "ok" | "error" | "stopped";
}

const FLUSH_MS = 1000;

try {
  CONTROL.configure(JSON.parse(process.argv[3] ?? "{}") as KernelSettings);
} catch (error) {
  console.error(`A setting of dask-ts is wrong: ${(error as Error).message}`);
  process.exit(1);
}

const urgent = new MessageChannel();
const workerData: PipeData = { stopFlag, urgentQueries: urgent.port2 };
const pipe = new Worker(assetPath("pipe.js"), { workerData, transferList: [urgent.port2] });
const send = (message: ToPipe): void => pipe.postMessage(message);
startWorkers();
optimizeOnlyHotCode();

const notebookPath = resolve(process.argv[2]);
process.argv = [process.execPath, notebookPath];
const session = new Session(notebookPath, { isDebuggable: true });
const failedTasks = new FailedTasks();
const output = new Output(send);
const progress = new ProgressThrottle((progress) => send({ type: "progress", progress }));
const reply = serveQueries(handleQuery, urgent.port1, send);

let running: Run | undefined;
/** Settles when the stop that is under way has been carried out. */
let stopping: Promise<void> | undefined;

async function execute(cell: CellSource, debugged: Debugged | undefined): Promise<void> {
  const run: Run = { outcome: "ok" };
  running = run;
  await stopping;
  if (run.outcome === "stopped") return;
  output.startCell();
  progress.startCell();
  cellRecordings.startCell(cell.id);
  try {
    await runCell(cell, debugged);
  } catch (error) {
    if (running === run && stopFlag[0] === 0) {
      output.endCell();
      send({ type: "error", error: { ...session.explain(error), task: failedTasks.describe(error) } });
      run.outcome = "error";
    }
  }
  // Lets Node report the rejections that the cell left unhandled.
  await setImmediate();
  if (stopFlag[0] === 0) finish(run);
}

function runCell(cell: CellSource, debugged: Debugged | undefined): Promise<void> {
  if (debugged === "task") return failedTasks.runAgain();
  failedTasks.forget();
  if (debugged) computeOnThisThread();
  return session.run(cell);
}

function handleQuery(name: string, args: unknown): unknown {
  if (!Object.hasOwn(CONTROL, name)) return answer(name, args, session.context);
  return CONTROL[name as keyof ControlQueries](args as never);
}

function finish(run: Run | undefined): void {
  if (!run || running !== run) return;
  running = undefined;
  leaveThisThread();
  const notice = cellRecordings.endCell();
  if (notice) send({ type: "notice", notice });
  output.endCell();
  send({ type: "done", outcome: run.outcome });
}

/** The flag stays up for one more turn, while the user's code unwinds, so that no `catch` of theirs carries on. */
async function stop(lowerFlag: () => void): Promise<void> {
  const run = running;
  if (run) run.outcome = "stopped";
  session.stop();
  stopComputations();
  await setImmediate();
  lowerFlag();
  finish(run);
}

function receive(message: FromPipe): void {
  if (message.type === "execute") {
    void execute(message.cell, message.debugged);
  } else if (message.type === "query") {
    reply(message);
  } else if (message.type === "stop") {
    stopping = stop(() => Atomics.load(stopFlag, 0) > 0 && Atomics.sub(stopFlag, 0, 1));
  } else {
    resetRuntime();
    // The termination may have cut short the handling of its own stop. If not, the next cell may be running already.
    if (stopFlag[0] !== 0) stopping = stop(() => Atomics.store(stopFlag, 0, 0));
  }
}

function reportUncaught(error: unknown): void {
  if (error instanceof Stopped) return;
  output.add({ type: "error", error: describeFailure(error) });
  if (running?.outcome === "ok") running.outcome = "error";
}

/** A cell that calls `process.exit` still shows what it printed. */
function flush(): void {
  const signal = new Int32Array(new SharedArrayBuffer(4));
  send({ type: "flush", signal });
  Atomics.wait(signal, 0, 0, FLUSH_MS);
}

output.capture("stdout");
output.capture("stderr");
drawBarsForCells();
setDisplay((view) => output.display(view));
onProgress((report) => progress.report(report));
process.on("uncaughtException", reportUncaught).on("unhandledRejection", reportUncaught).on("exit", flush);
pipe.on("message", receive);
// TypeScript is loaded and warmed now, when Stop cannot interrupt it halfway.
parseScript("let warm: number;", "warm-up", {});
send({ type: "ready" });
