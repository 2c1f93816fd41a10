// One run's graph with the state of each node, for the dashboard. It is drawn, and its tasks counted, only if someone looks.
import type { Activity, GraphView, TaskState } from "../base/views.ts";
import type { Key } from "../graph/layer.ts";
import type { RunInfo } from "../scheduler/events.ts";
import { pictureOf } from "./graph.ts";

type Look = Pick<Activity, "graph" | "nodes">;

export class RunWatch {
  readonly id: number;
  readonly size: number;
  /** Its tasks would keep persisted blocks alive. */
  readonly #run: WeakRef<RunInfo>;
  #drawn: { readonly graph: GraphView; readonly nodeOfTask: Int32Array } | undefined;
  #hasEnded = false;
  #culprit = -1;
  #lastLook: Look | undefined;

  constructor(run: RunInfo) {
    this.id = run.id;
    this.size = run.tasks.length;
    this.#run = new WeakRef(run);
  }

  end(culprit: Key | undefined): void {
    this.#hasEnded = true;
    if (culprit) this.#culprit = this.#run.deref()?.tasks.findIndex((task) => task === culprit) ?? -1;
    if (this.#drawn) this.look();
  }

  look(): Look {
    const run = this.#run.deref();
    if (this.#lastLook || !run) return this.#lastLook ?? { nodes: [] };
    const { graph, nodeOfTask } = (this.#drawn ??= draw(run));
    const tallies = graph.nodes.map(() => ({ waiting: 0, running: 0, done: 0, failed: 0 }));
    run.tasks.forEach(({ state }, at) => {
      const tally = tallies[nodeOfTask[at]] as Record<TaskState, number> | undefined;
      if (tally) tally[at === this.#culprit ? "failed" : state]++;
    });
    const nodes = tallies.map(({ waiting, running, done, failed }): Look["nodes"][number] => {
      const share = done / Math.max(1, waiting + running + done + failed);
      if (failed > 0) return ["failed", share];
      return [share === 1 ? "done" : running > 0 && !this.#hasEnded ? "running" : "waiting", share];
    });
    if (this.#hasEnded) [this.#lastLook, this.#drawn] = [{ graph, nodes }, undefined];
    return { graph, nodes };
  }
}

function draw({ tasks }: RunInfo): { graph: GraphView; nodeOfTask: Int32Array } {
  const layers = new Set(tasks.map(({ layer }) => layer));
  const read = new Set([...layers].flatMap((layer) => layer.inputs));
  const outputs = [...layers].filter((layer) => !read.has(layer));
  const wanted = tasks.filter(({ layer }) => !read.has(layer));
  const { graph, nodeOf } = pictureOf(outputs, wanted);
  return { graph: { kind: "graph", ...graph, isOptimized: true }, nodeOfTask: Int32Array.from(tasks, nodeOf) };
}
