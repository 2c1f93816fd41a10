// Work that is ready to start, by priority and by the resources that it needs.
import { DaskError, quote } from "../../base/errors.ts";
import { firstWhere } from "../../base/search.ts";

export type Resources = Readonly<Record<string, number>>;

/** Returns a copy. */
export function checkAmounts(resources: Resources): Resources {
  for (const [name, amount] of Object.entries(resources)) {
    if (typeof amount !== "number" || !(amount >= 0))
      throw new DaskError(`The amount of ${quote(name)} must be a number, 0 or more.`);
  }
  return { ...resources };
}

export interface Queued {
  /** Higher goes first. */
  readonly priority: number;
  readonly resources: Resources;
}

/** Entries with the same priority and needs, so that one look tells whether any of them can start. */
interface Line<Entry> extends Queued {
  readonly id: string;
  /** Taken last in, first out, before the others. */
  readonly urgent: Entry[];
  readonly entries: (Entry | undefined)[];
  next: number;
}

export class ReadyQueue<Entry extends Queued> {
  /** In ascending order of priority, and among equals newest first. None is empty. */
  readonly #lines: Line<Entry>[] = [];
  readonly #byId = new Map<string, Line<Entry>>();

  /** @param isUrgent For work whose inputs have just arrived: it goes first, so that they can be freed. */
  add(entry: Entry, isUrgent: boolean): void {
    const { priority, resources } = entry;
    const id = JSON.stringify([priority, resources]);
    let line = this.#byId.get(id);
    if (!line) {
      this.#byId.set(id, (line = { id, priority, resources, urgent: [], entries: [], next: 0 }));
      this.#lines.splice(this.#placeFor(priority), 0, line);
    }
    (isUrgent ? line.urgent : line.entries).push(entry);
  }

  take(canStart: (resources: Resources) => boolean): Entry | undefined {
    const at = this.#lines.findLastIndex((line) => canStart(line.resources));
    if (at < 0) return undefined;
    const line = this.#lines[at];
    let entry = line.urgent.pop();
    if (!entry) [entry, line.entries[line.next++]] = [line.entries[line.next], undefined];
    if (line.urgent.length === 0 && line.next === line.entries.length)
      this.#byId.delete(this.#lines.splice(at, 1)[0].id);
    return entry;
  }

  #placeFor(priority: number): number {
    return firstWhere(this.#lines.length, (at) => this.#lines[at].priority >= priority);
  }
}
