import { availableParallelism, tmpdir, totalmem } from "node:os";
import { checkCount, DaskError, unknownName } from "./errors.ts";
import { parseBytes } from "./sizes.ts";

export const SCHEDULERS = ["threads", "processes", "single-threaded", "sync"] as const;

export type SchedulerName = (typeof SCHEDULERS)[number];

/** That of a Dask scheduler or a Ray head node. */
export type Address = `${"tcp" | "tls" | "ray"}://${string}`;

export interface Settings {
  scheduler: SchedulerName | Address;
  "num-workers": number;
  "array.chunk-size": number | string;
  /** What the blocks in memory and the workers may occupy. Further results go to disk. */
  "memory-limit": number | string;
  /** Where those results go. */
  "temporary-directory": string;
}

const settings: Settings = {
  scheduler: "threads",
  "num-workers": availableParallelism(),
  "array.chunk-size": "128MiB",
  "memory-limit": Math.floor(Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2),
  "temporary-directory": tmpdir(),
};

const CHECKS: { [K in keyof Settings]: (key: K, value: Settings[K]) => unknown } = {
  scheduler: (_, name) => checkScheduler(name),
  "num-workers": (key, count) => checkCount(key, count, 1),
  "array.chunk-size": parseBytes,
  "memory-limit": parseBytes,
  "temporary-directory": (key, path) => {
    if (typeof path !== "string" || path === "") throw new DaskError(`${key} must be the path of a folder.`);
  },
};

export function isAddress(name: unknown): name is Address {
  return typeof name === "string" && /^(tcp|tls|ray):\/\/(\[[\da-f:]+\]|[\w.-]+):\d{1,5}$/i.test(name);
}

export const ADDRESS_HINT = 'A cluster\'s address is like "tcp://host:8786" for Dask, or "ray://host:6379" for Ray.';

export function checkScheduler(name: Settings["scheduler"]): Settings["scheduler"] {
  if (isAddress(name) || SCHEDULERS.includes(name)) return name;
  throw unknownName("scheduler", name, SCHEDULERS, ADDRESS_HINT);
}

function get<K extends keyof Settings>(key: K): Settings[K] {
  if (!Object.hasOwn(settings, key)) throw unknownName("setting", key, Object.keys(settings));
  return settings[key];
}

/** Changes all of the settings or, if one is wrong, none. Disposing of the result undoes the change. */
function set(changes: Partial<Settings>): Disposable {
  const keys = Object.keys(changes) as (keyof Settings)[];
  const before = Object.fromEntries(keys.map((key) => [key, get(key)]));
  const check = <K extends keyof Settings>(key: K): unknown => CHECKS[key](key, changes[key] as Settings[K]);
  keys.forEach(check);
  Object.assign(settings, changes);
  return { [Symbol.dispose]: () => void Object.assign(settings, before) };
}

export const config = { get, set };
