// Commands that change the settings which kernels follow.
import { availableParallelism } from "node:os";
import * as vscode from "vscode";
import { parseBytes } from "../kernel/base/sizes.ts";
import { COMMANDS } from "./names.ts";
import { isCluster, kernelSettings, saveSetting } from "./settings.ts";

export const CONFIGURE = "dask-ts.configure";

const CLUSTER = "Cluster…";
const SCHEDULERS = [
  { label: "threads", description: "Worker threads that share memory" },
  { label: "processes", description: "Worker processes, so that a crash of native code spares the kernel" },
  { label: "single-threaded", description: "The kernel's own thread" },
  { label: CLUSTER, description: "A Dask scheduler or a Ray head node, by its address" },
];

async function chooseScheduler(): Promise<void> {
  const chosen = await vscode.window.showQuickPick(SCHEDULERS, { placeHolder: "Where tasks run" });
  const scheduler = chosen?.label === CLUSTER ? await askForAddress() : chosen?.label;
  if (scheduler) await saveSetting("scheduler", scheduler.trim());
}

function askForAddress(): Thenable<string | undefined> {
  const prompt = "An address such as tcp://host:8786 for Dask, or ray://host:6379 for Ray.";
  const { scheduler } = kernelSettings();
  return vscode.window.showInputBox({
    prompt,
    value: isCluster(scheduler) ? (scheduler as string) : "",
    validateInput: (text) => (isCluster(text.trim()) ? undefined : prompt),
  });
}

async function choosePython(): Promise<void> {
  const typed = await vscode.window.showInputBox({
    prompt: "The Python that has the cluster's engine. Leave it empty for DASK_TS_PYTHON, or else the one on PATH.",
    value: kernelSettings().python ?? "",
  });
  if (typed !== undefined) await saveSetting("pythonPath", typed.trim() || undefined);
}

async function chooseWorkers(): Promise<void> {
  const typed = await vscode.window.showInputBox({
    prompt: `How many tasks run at once. Leave it empty for one for each of the ${availableParallelism()} cores.`,
    value: String(kernelSettings()["num-workers"] ?? ""),
    validateInput: (text) => (/^([1-9]\d*)?$/.test(text.trim()) ? undefined : "Give a whole number, 1 or more."),
  });
  if (typed !== undefined) await saveSetting("numWorkers", Number(typed) || undefined);
}

async function chooseMemoryLimit(): Promise<void> {
  const typed = await vscode.window.showInputBox({
    prompt: "A size such as 4GiB. Further results go to disk. Leave it empty for half of the machine's memory.",
    value: kernelSettings()["memory-limit"] ?? "",
    validateInput(text) {
      try {
        return void (text.trim() && parseBytes("The limit", text));
      } catch (error) {
        return (error as Error).message;
      }
    },
  });
  if (typed !== undefined) await saveSetting("memoryLimit", typed.trim() || undefined);
}

async function configure(): Promise<void> {
  const { scheduler, "num-workers": workers, "memory-limit": limit, python } = kernelSettings();
  const forCluster = [{ label: "Python", description: python ?? "from the environment", run: choosePython }];
  const forThisMachine = [
    { label: "Workers", description: String(workers ?? "one for each core"), run: chooseWorkers },
    { label: "Memory limit", description: limit ?? "half of the memory", run: chooseMemoryLimit },
  ];
  const chosen = await vscode.window.showQuickPick([
    { label: "Scheduler", description: scheduler ?? "", run: chooseScheduler },
    ...(isCluster(scheduler) ? forCluster : forThisMachine),
    { label: "Show Dashboard", run: () => vscode.commands.executeCommand("dask-ts.showDashboard") },
    { label: "Restart Kernel", run: () => vscode.commands.executeCommand(COMMANDS.restartKernel) },
  ]);
  await chosen?.run();
}

export function registerPickers(): vscode.Disposable[] {
  return Object.entries({ configure, chooseScheduler, chooseWorkers, chooseMemoryLimit }).map(([name, run]) =>
    vscode.commands.registerCommand(`dask-ts.${name}`, run),
  );
}
