#!/usr/bin/env node
// The `dask-ts` command.
import { readFileSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import manifest from "../../package.json" with { type: "json" };
import { Report } from "../api/report.ts";
import { onProgress, startWorkers, stopComputations } from "../api/runtime.ts";
import { config, isAddress, type SchedulerName, SCHEDULERS } from "../base/config.ts";
import { setDisplay } from "../base/display.ts";
import { checkCount, DaskError, quote, unknownName } from "../base/errors.ts";
import type { CellError } from "../base/messages.ts";
import { describeFailure } from "../notebook/failures.ts";
import { parseNotebook } from "../notebook/format.ts";
import { ProgressThrottle } from "../notebook/progress.ts";
import { isFile } from "../notebook/resolve.ts";
import { Terminal } from "../notebook/terminal.ts";
import { viewAsText } from "../report/text.ts";
import { listeners, type RunInfo } from "../scheduler/events.ts";
import { optimizeOnlyHotCode } from "./tiering.ts";

const USAGE = `Usage: dask-ts run FILE [--scheduler NAME] [--workers N] [--memory-limit SIZE] [--report FILE.html] [-- ARGS]

Runs the cells of a .dask.ts file in order, and prints the last expression of each.

  --scheduler NAME     ${SCHEDULERS.join(", ")}, or a cluster's address (default: ${config.get("scheduler")})
  --workers N          the number of workers (default: one for each core)
  --memory-limit SIZE  such as 4GiB; results past it go to disk (default: half of the memory)
  --report FILE.html   write the cells, their outputs and timelines into one page that works offline
  -- ARGS              what the script finds in process.argv.slice(2)
  -h, --help           show this text
  -v, --version        show the version
`;

const OPTIONS = {
  scheduler: { type: "string" },
  workers: { type: "string" },
  "memory-limit": { type: "string" },
  report: { type: "string" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "v" },
} as const;

const FAILED = 1;
const MISUSED = 2;
const INTERRUPTED = 130;
const CLEAN_UP_MS = 5000;

interface Command {
  readonly file: string;
  readonly args: readonly string[];
  readonly reportPath?: string;
}

const terminal = new Terminal();
let report: Report | undefined;
let isInterrupted = false;

/** Applies the options, and returns what to run, if anything. */
function readCommandLine(args: readonly string[]): Command | undefined {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const { values, positionals } = parseArgs({ args: args.slice(0, end), options: OPTIONS, allowPositionals: true });
  if (values.help || values.version) {
    process.stdout.write(values.help ? USAGE : `${manifest.version}\n`);
    return undefined;
  }
  const [command, file, extra] = positionals;
  if (command !== undefined && command !== "run") throw unknownName("command", command, ["run"]);
  if (file === undefined) throw new DaskError("Name the file to run: dask-ts run FILE.");
  if (extra !== undefined) throw new DaskError(`Unexpected ${quote(extra)}. Put the script's arguments after "--".`);
  if (!isFile(file)) throw new DaskError(`There is no file ${quote(file)}.`);
  const { scheduler, workers, "memory-limit": limit } = values;
  if (limit !== undefined) config.set({ "memory-limit": limit });
  if (scheduler !== undefined) config.set({ scheduler: scheduler as SchedulerName });
  if (workers !== undefined && isAddress(scheduler)) {
    throw new DaskError("--workers counts the workers of this machine, so it cannot be given with a cluster.");
  }
  if (workers !== undefined) config.set({ "num-workers": checkCount("--workers", Number(workers) || workers, 1) });
  if (values.report !== undefined && !/\.html$/i.test(values.report)) {
    throw new DaskError(`--report needs a name that ends in .html, not ${quote(values.report)}.`);
  }
  return { file: realpathSync(file), args: args.slice(end + 1), reportPath: values.report && resolve(values.report) };
}

function fail({ name, message, stack }: CellError): void {
  if (isInterrupted) return;
  const text = `${name}: ${message}\n${stack && `${stack}\n`}`;
  process.stderr.write(text);
  report?.add({ kind: "error", text });
  process.exit(FAILED);
}

/** As in Node, a script may handle uncaught errors itself. Unhandled rejections arrive here too. */
function failUnlessHandled(error: unknown): void {
  if (process.listenerCount("uncaughtException") === 1) fail(describeFailure(error));
}

/**
 * Ctrl-C first stops a computation on workers, so that its writers clean up. At any other time there is no handler and
 * Node ends the process, since a handler could not run while this thread is in one of the script's loops.
 */
function stopOnInterrupt(stopScript: () => void): void {
  const runs = { inline: 0, onWorkers: 0 };
  const interrupt = (): void => {
    isInterrupted = true;
    process.exitCode = INTERRUPTED;
    // The process ends by itself once the writers have cleaned up, unless the script left something open.
    setTimeout(() => process.exit(), CLEAN_UP_MS).unref();
    stopScript();
    stopComputations();
  };
  const count = ({ isInline }: RunInfo, change: number): void => {
    runs[isInline ? "inline" : "onWorkers"] += change;
    if (runs.onWorkers === 0 || runs.inline > 0 || isInterrupted) process.off("SIGINT", interrupt);
    else if (process.listenerCount("SIGINT") === 0) process.once("SIGINT", interrupt);
  };
  listeners.add({ runStarted: (run) => count(run, 1), runEnded: (run) => count(run, -1) });
}

/** The page is written however the script ends. */
async function startReport(file: string, path: string): Promise<Report> {
  const { Report } = await import("../api/report.ts");
  const started = new Report(file);
  process.on("exit", () => {
    try {
      started.write(path);
    } catch (error) {
      process.stderr.write(`dask-ts: ${(error as Error).message}\n`);
      process.exitCode ||= FAILED;
    }
  });
  return started;
}

async function run({ file, reportPath }: Command, text: string): Promise<void> {
  // The workers start while the compiler loads.
  startWorkers();
  optimizeOnlyHotCode();
  const { Session } = await import("../notebook/session.ts");
  const session = new Session(file);
  const progress = new ProgressThrottle((update) => terminal.showProgress(update));
  if (process.stderr.isTTY) onProgress((update) => progress.report(update));
  const print = process.stdout.write.bind(process.stdout);
  if (reportPath !== undefined) report = await startReport(file, reportPath);
  setDisplay((view) => {
    print(`${viewAsText(view)}\n`);
    report?.add(view);
  });
  stopOnInterrupt(() => session.stop());
  process.on("uncaughtException", failUnlessHandled);

  const failIfStuck = (): void =>
    fail(session.explain(new DaskError("The script awaits a promise that can never settle.")));
  process.on("beforeExit", failIfStuck);
  for (const [i, { kind, text: code, line }] of parseNotebook(text).cells.entries()) {
    report?.startCell({ kind, text: code });
    if (kind !== "code") continue;
    progress.startCell();
    const cell = { id: String(i), number: i + 1, code };
    await session.run(cell, { file, firstLine: line }).catch((error) => fail(session.explain(error)));
    if (isInterrupted) break;
  }
  process.off("beforeExit", failIfStuck);
}

function main(): void {
  try {
    const command = readCommandLine(process.argv.slice(2));
    if (!command) return;
    process.argv = [process.execPath, command.file, ...command.args];
    void run(command, readFileSync(command.file, "utf8"));
  } catch (error) {
    process.stderr.write(`dask-ts: ${(error as Error).message}\nSee dask-ts --help.\n`);
    process.exitCode = MISUSED;
  }
}

main();
