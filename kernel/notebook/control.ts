// Answers the editor's queries about the kernel's process.
import { openClients } from "../api/runtime.ts";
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

export const CONTROL: Handlers = {
  status() {
    const scheduler = config.get("scheduler");
    const isAlone = scheduler === "single-threaded" || scheduler === "sync";
    const client = isAlone ? undefined : openClients.at(-1);
    return {
      scheduler: client ? "client" : scheduler,
      workers: isAlone ? 1 : (client?.executor.workers ?? affordableWorkers(config.get("num-workers"))),
      memory: process.memoryUsage.rss(),
      memoryLimit: parseBytes("memory-limit", config.get("memory-limit")),
    };
  },

  configure(settings) {
    const changes = KEYS.filter((key) => key in settings).map((key) => [key, settings[key] ?? DEFAULTS.get(key)]);
    config.set(Object.fromEntries(changes) as Partial<Settings>);
    return null;
  },

  openDebugger,
  closeDebugger: () => (closeDebugger(), null),
};
