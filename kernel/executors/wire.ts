// Jobs and their outcomes as flat lists. Sending a message costs by the object, and a small task would be seven of those.
import type { Stored } from "../scheduler/block.ts";
import type { Parcel } from "../shipping/shipment.ts";
import type { Input } from "./job.ts";
import { NO_REGIONS } from "./stored.ts";

export interface StepOrder {
  readonly operation: string;
  readonly params: unknown;
  readonly user: Parcel | undefined;
}

export interface TaskOrder {
  /** Names the steps of a layer with several tasks, which a worker keeps. */
  readonly layer: number | undefined;
  /** Empty when the worker has them. */
  readonly steps: readonly StepOrder[];
  /** One for each step. */
  readonly args: readonly unknown[];
  readonly inputs: readonly Input[];
}

export interface FlatTasks {
  readonly slots: unknown[];
  /** The names of the operations, each once. */
  readonly names: string[];
}

/** Stands for an input that is the result of an earlier task of the job. */
const EARLIER = 0;
const STORED = 1;

export function addTask({ slots, names }: FlatTasks, { layer, steps, args, inputs }: TaskOrder): void {
  slots.push(layer, steps.length, args.length, inputs.length);
  for (const { operation, params, user } of steps) {
    if (!names.includes(operation)) names.push(operation);
    slots.push(names.indexOf(operation), params, user?.crates, user?.body);
  }
  for (const arg of args) slots.push(arg);
  for (const input of inputs) {
    if (typeof input === "number") slots.push(EARLIER, input);
    else slots.push(STORED, flatten(input));
  }
}

export function readTasks({ slots, names }: FlatTasks): TaskOrder[] {
  let at = 0;
  const list = <T>(length: unknown, read: () => T): T[] => {
    const items: T[] = [];
    while (items.length < (length as number)) items.push(read());
    return items;
  };
  const readStep = (): StepOrder => {
    const [operation, params, crates, body] = [names[slots[at++] as number], slots[at++], slots[at++], slots[at++]];
    return { operation, params, user: crates === undefined ? undefined : ({ crates, body } as Parcel) };
  };
  const readArg = (): unknown => slots[at++];
  const readInput = (): Input => (slots[at++] === EARLIER ? (slots[at++] as number) : restore(slots[at++]));
  const tasks: TaskOrder[] = [];
  while (at < slots.length) {
    const [layer, steps, args, inputs] = [slots[at++] as number | undefined, slots[at++], slots[at++], slots[at++]];
    tasks.push({ layer, steps: list(steps, readStep), args: list(args, readArg), inputs: list(inputs, readInput) });
  }
  return tasks;
}

/** A user's primitive stands for itself. */
export function flatten(stored: Stored): unknown {
  return stored.form === "user value" && typeof stored.tree !== "object" ? stored.tree : stored;
}

export function restore(slot: unknown): Stored {
  return typeof slot === "object"
    ? (slot as Stored)
    : { form: "user value", tree: slot, regions: NO_REGIONS, inlineBytes: 0 };
}
