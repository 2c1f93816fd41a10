#!/usr/bin/env node
// The `dask-ts` command.
import { readFileSync, realpathSync } from "node:fs";
import { parseArgs } from "node:util";
import manifest from "../../package.json" with { type: "json" };
import { onProgress, startWorkers } from "../api/runtime.ts";
import { config, type SchedulerName, SCHEDULERS } from "../base/config.ts";
import { setDisplay } from "../base/display.ts";
import { checkCount, DaskError, quote, unknownName } from "../base/errors.ts";
import type { CellError } from "../base/messages.ts";
import { describeFailure } from "../notebook/failures.ts";
import { parseNotebook } from "../notebook/format.ts";
import { ProgressThrottle } from "../notebook/progress.ts";
import { isFile } from "../notebook/resolve.ts";
import { Terminal } from "../notebook/terminal.ts";
import { viewAsText } from "../report/text.ts";

const USAGE = `Usage: dask-ts run FILE [--scheduler NAME] [--workers N] [--memory-limit SIZE] [-- ARGS]

Runs the cells of a .dask.ts file in order, and prints the last expression of each.

  --scheduler NAME     ${SCHEDULERS.join(", ")} (default: ${config.get("scheduler")})
  --workers N          the number of workers (default: one for each core)
  --memory-limit SIZE  such as 4GiB; results past it go to disk (default: half of the memory)
  -- ARGS              what the script finds in process.argv.slice(2)
  -h, --help           show this text
  -v, --version        show the version
`;

const OPTIONS = {
  scheduler: { type: "string" },
  workers: { type: "string" },
  "memory-limit": { type: "string" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "v" },
} as const;

const FAILED = 1;
const MISUSED = 2;

const terminal = new Terminal();

/** Applies the options, and returns the script's path and arguments, unless there is nothing to run. */
function readCommandLine(args: readonly string[]): string[] | undefined {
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
  if (workers !== undefined) config.set({ "num-workers": checkCount("--workers", Number(workers) || workers, 1) });
  return [realpathSync(file), ...args.slice(end + 1)];
}

function fail({ name, message, stack }: CellError): never {
  process.stderr.write(`${name}: ${message}\n${stack && `${stack}\n`}`);
  process.exit(FAILED);
}

/** As in Node, a script may handle uncaught errors itself. Unhandled rejections arrive here too. */
function failUnlessHandled(error: unknown): void {
  if (process.listenerCount("uncaughtException") === 1) fail(describeFailure(error));
}

async function run(file: string, text: string): Promise<void> {
  // The workers start while the compiler loads.
  startWorkers();
  const { Session } = await import("../notebook/session.ts");
  const session = new Session(file);
  const progress = new ProgressThrottle((report) => terminal.showProgress(report));
  if (process.stderr.isTTY) onProgress((report) => progress.report(report));
  setDisplay((view) => process.stdout.write(`${viewAsText(view)}\n`));
  process.on("uncaughtException", failUnlessHandled);

  const failIfStuck = (): never =>
    fail(session.explain(new DaskError("The script awaits a promise that can never settle.")));
  process.on("beforeExit", failIfStuck);
  for (const [i, { kind, text: code, line }] of parseNotebook(text).cells.entries()) {
    if (kind !== "code") continue;
    progress.startCell();
    const cell = { id: String(i), number: i + 1, code };
    await session.run(cell, { file, firstLine: line }).catch((error) => fail(session.explain(error)));
  }
  process.off("beforeExit", failIfStuck);
}

function main(): void {
  try {
    const script = readCommandLine(process.argv.slice(2));
    if (!script) return;
    process.argv = [process.execPath, ...script];
    void run(script[0], readFileSync(script[0], "utf8"));
  } catch (error) {
    process.stderr.write(`dask-ts: ${(error as Error).message}\nSee dask-ts --help.\n`);
    process.exitCode = MISUSED;
  }
}

main();
