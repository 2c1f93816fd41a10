// The state of one run, for the dashboard. Its graph is drawn, and its tasks are counted, only when someone looks.
import type { Activity, TaskState } from "../base/views.ts";
import { type Key, keyName } from "../graph/layer.ts";
import type { RunInfo } from "../scheduler/events.ts";
import { pictureOf } from "./graph.ts";

type Look = Omit<Activity, "timeline">;

/** A run of this size is drawn when it ends even if nobody watched, since that takes no time to speak of. */
const CHEAP_TO_DRAW = 200;

export class RunWatch {
  readonly id: number;
  readonly #workers = new Map<number, { worker: number; task: string | null; done: number }>();
  /** The run while it lasts, and then only its last look: its tasks would keep persisted blocks alive. */
  #subject: RunInfo | Look;
  #drawn: { readonly graph: Look["graph"]; readonly nodeOfTask: Int32Array } | undefined;

  constructor(run: RunInfo) {
    this.id = run.id;
    this.#subject = run;
  }

  started(tasks: readonly Key[], worker: number): void {
    this.#workers.set(worker, { worker, task: keyName(tasks[0]), done: this.#workers.get(worker)?.done ?? 0 });
  }

  finished(count: number, worker: number): void {
    this.#workers.set(worker, { worker, task: null, done: (this.#workers.get(worker)?.done ?? 0) + count });
  }

  ended(failure?: { readonly task?: Key }): void {
    const run = this.#subject as RunInfo;
    for (const worker of this.#workers.values()) worker.task = null;
    const isDrawn = this.#drawn !== undefined || run.tasks.length <= CHEAP_TO_DRAW;
    this.#subject = this.#look(run, failure ? "failed" : "done", isDrawn, failure?.task);
    this.#drawn = undefined;
  }

  look(): Look {
    return "tasks" in this.#subject ? this.#look(this.#subject, "running", true) : this.#subject;
  }

  #look(run: RunInfo, state: Look["state"], isDrawn: boolean, culprit?: Key): Look {
    const workers = [...this.#workers.values()].sort((a, b) => a.worker - b.worker);
    const look = { run: run.id, state, done: run.done, total: run.total, workers };
    if (!isDrawn) return { ...look, nodes: [] };
    const { graph, nodeOfTask } = (this.#drawn ??= draw(run));
    const tallies = (graph?.nodes ?? []).map(() => ({ waiting: 0, running: 0, done: 0, failed: 0 }));
    run.tasks.forEach((task, at) => {
      const tally = tallies[nodeOfTask[at]] as Record<TaskState, number> | undefined;
      if (tally) tally[task === culprit ? "failed" : task.state]++;
    });
    const nodes = tallies.map(({ waiting, running, done, failed }): Look["nodes"][number] => {
      const share = done / Math.max(1, waiting + running + done + failed);
      if (failed > 0) return ["failed", share];
      return [share === 1 ? "done" : running > 0 && state === "running" ? "running" : "waiting", share];
    });
    return { ...look, graph, nodes };
  }
}

function draw({ tasks }: RunInfo): { graph: Look["graph"]; nodeOfTask: Int32Array } {
  const layers = new Set(tasks.map(({ layer }) => layer));
  const read = new Set([...layers].flatMap((layer) => layer.inputs));
  const outputs = [...layers].filter((layer) => !read.has(layer));
  const { graph, nodeOf } = pictureOf(
    outputs,
    tasks.filter(({ layer }) => !read.has(layer)),
  );
  return { graph: { kind: "graph", ...graph, isOptimized: true }, nodeOfTask: Int32Array.from(tasks, nodeOf) };
}
