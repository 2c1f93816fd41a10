// Answers the editor's queries about the kernel's process.
import { defaultScheduler } from "../api/compute.ts";
import { clusterInUse } from "../api/futures/in-use.ts";
import { config, type Settings } from "../base/config.ts";
import type { ControlQueries, KernelSettings } from "../base/messages.ts";
import { parseBytes } from "../base/sizes.ts";
import { affordableWorkers } from "../memory/budget.ts";
import { closeDebugger, openDebugger } from "./debugger.ts";

type Handlers = {
  readonly [Name in keyof ControlQueries]: (args: ControlQueries[Name]["args"]) => ControlQueries[Name]["answer"];
};

const KEYS = ["scheduler", "num-workers", "memory-limit"] satisfies (keyof KernelSettings)[];
const DEFAULTS = new Map(KEYS.map((key) => [key, config.get(key)]));
const DEFAULT_PYTHON = process.env.DASK_TS_PYTHON ?? "";

export const CONTROL: Handlers = {
  status() {
    const scheduler = defaultScheduler();
    const isAlone = scheduler === "single-threaded" || scheduler === "sync";
    const client = typeof scheduler === "object" ? scheduler : undefined;
    return {
      scheduler: typeof scheduler === "object" ? "client" : scheduler,
      workers: isAlone ? 1 : (client?.executor.workers ?? affordableWorkers(config.get("num-workers"))),
      cluster: clusterInUse(),
      memory: process.memoryUsage.rss(),
      memoryLimit: parseBytes("memory-limit", config.get("memory-limit")),
    };
  },

  configure(settings) {
    const changes = KEYS.filter((key) => key in settings).map((key) => [key, settings[key] ?? DEFAULTS.get(key)]);
    config.set(Object.fromEntries(changes) as Partial<Settings>);
    if (settings.python !== undefined) process.env.DASK_TS_PYTHON = settings.python?.trim() || DEFAULT_PYTHON;
    return null;
  },

  openDebugger,
  closeDebugger: () => (closeDebugger(), null),
};
