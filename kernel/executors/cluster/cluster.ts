// The executor for a Dask or Ray cluster. The engine schedules, moves, spills and recomputes; blocks stay there until fetched.
import { DaskError } from "../../base/errors.ts";
import { allOf } from "../../base/eventually.ts";
import { getOrInsert } from "../../base/maps.ts";
import { citeOrigin } from "../../base/origin.ts";
import type { ClusterStatus, ClusterWorker } from "../../base/views.ts";
import { type Held, type Key, keyName } from "../../graph/layer.ts";
import type { Slabs } from "../../memory/slab.ts";
import { privateWorkspace } from "../../memory/tree.ts";
import { Block, type Stored } from "../../scheduler/block.ts";
import { listeners, type RunInfo } from "../../scheduler/events.ts";
import { createTasks, newRunId, type Task } from "../../scheduler/tasks.ts";
import type { Abroad, OwnExecutor, RunOptions } from "../executor.ts";
import { NO_SLABS } from "../job.ts";
import { Outbox } from "../outbox.ts";
import { load } from "../stored.ts";
import { Driver, type Reply } from "./driver.ts";
import { errorFor } from "./failures.ts";
import { GraphWriter } from "./graph.ts";
import { jobsOf } from "./jobs.ts";
import { fromFetched, fromPiece, toPiece } from "./pieces.ts";
import type { ClusterFacts, Printed, TaskReport, TaskStart } from "./protocol.ts";

class RemoteBlock implements Abroad {
  constructor(
    readonly cluster: Cluster,
    readonly name: string,
    readonly bytes: number,
    /** The head of a small block, which is all of it. */
    readonly head?: Buffer,
  ) {}

  async download(): Promise<Stored> {
    return (await this.cluster.download([this]))[0];
  }
}

interface ClusterRun extends RunInfo {
  readonly isRemote: true;
  readonly tasks: readonly Task[];
  /** By place. */
  readonly sizes: number[];
  readonly heads: Map<number, Buffer>;
  done: number;
}

export class Cluster {
  #facts: ClusterFacts = { workers: [], dashboard: null };
  readonly #driver: Driver;
  readonly #runs = new Map<number, ClusterRun>();
  readonly #lanes = new Map<string, number>();
  #actors = 0;

  private constructor(
    readonly address: string,
    private readonly localSlabs: Slabs,
  ) {
    this.#driver = new Driver(address, (news) => {
      if ("facts" in news) this.#facts = news.facts;
      else if ("times" in news.task) this.#hearEnd(news.task);
      else this.#hearStart(news.task);
    });
  }

  /** @param localSlabs Where the blocks that this process holds are, in case a task reads one. */
  static async connect(address: string, localSlabs: Slabs): Promise<Cluster> {
    const cluster = new Cluster(address, localSlabs);
    cluster.#checked(await cluster.#driver.connected);
    return cluster;
  }

  get isLost(): boolean {
    return this.#driver.lost !== undefined;
  }

  get status(): ClusterStatus {
    const { address, isLost } = this;
    if (isLost) return { address, state: "connection lost", workers: [], dashboard: null };
    return { address, state: "connected", ...this.#facts };
  }

  get threads(): number {
    return this.#facts.workers.reduce((total, { threads }) => total + threads, 0);
  }

  /** Of all the workers together. */
  get resources(): Record<string, number> {
    const totals = new Map<string, number>();
    for (const [name, amount] of this.#facts.workers.flatMap(({ resources }) => Object.entries(resources)))
      totals.set(name, (totals.get(name) ?? 0) + amount);
    return Object.fromEntries(totals);
  }

  /** A cluster may have none yet. */
  get #workers(): number {
    return Math.max(1, this.threads);
  }

  /** @param isForActor Whether all of its tasks go to one sidecar of their own. */
  executor(isForActor = false): OwnExecutor {
    const actor = isForActor ? this.#actors++ : null;
    const workers = (): number => (isForActor ? 1 : this.#workers);
    const executor: OwnExecutor = {
      isRemote: true,
      get workers() {
        return workers();
      },
      run: (keys, signal, options = {}) => this.#run(keys, signal, options, actor),
      fetch: async (blocks) => {
        const values = await this.download(blocks as RemoteBlock[]);
        return allOf(values.map((stored) => load(stored, NO_SLABS, privateWorkspace)));
      },
      release: (blocks) =>
        this.#driver.tell({ op: "release", blocks: blocks.map((block) => (block as RemoteBlock).name) }),
      // The engine decides how many workers a graph gets.
      limitedTo: () => executor,
      startWorkers() {},
      endWorkers: async () => {
        if (!this.isLost) await this.#driver.request({ id: this.#driver.newId(), op: "end-sidecars", actor });
      },
    };
    return executor;
  }

  async download(blocks: readonly RemoteBlock[]): Promise<Stored[]> {
    const names = blocks.filter((block) => !block.head).map((block) => block.name);
    const order = { id: this.#driver.newId(), op: "fetch", blocks: names };
    const blobs = names.length > 0 ? this.#checked(await this.#driver.request(order)).blobs : [];
    let at = 0;
    return blocks.map(({ head }) => (head ? fromPiece(head) : fromFetched(blobs[at++], blobs[at++])));
  }

  close(): Promise<void> {
    return this.#driver.close();
  }

  async #run(keys: readonly Key[], signal: AbortSignal, options: RunOptions, actor: number | null): Promise<Held[]> {
    const { tasks, outputs } = createTasks(keys);
    const { outbox = new Outbox(), resources = {} } = options;
    this.#checkFits(resources);
    if (this.threads === 0 && !this.isLost && this.#runs.size === 0)
      process.stderr.write(`The cluster at ${this.address} has no workers yet. The tasks wait for one to join.\n`);
    const id = this.#driver.newId();
    const total = tasks.filter((task) => task.layer.kind !== "held").length;
    const run: ClusterRun = {
      id: newRunId(),
      tasks,
      total,
      done: 0,
      isInline: false,
      isRemote: true,
      sizes: [],
      heads: new Map(),
    };
    const { nodes, blobs, positions } = await this.#write(run, new Set(outputs), outbox);
    const names = outputs.map((_, at) => `${id}/${at}`);
    const order = {
      id,
      op: "run",
      outbox: outbox.id,
      actor,
      resources,
      nodes,
      names,
      outputs: outputs.map(({ place }) => positions[place]),
    };

    this.#runs.set(id, run);
    listeners.emit((listener) => listener.runStarted?.(run));
    let failure: { error: unknown; task?: Task } | undefined;
    try {
      const reply = await this.#driver.request(order, blobs, signal);
      if (reply.header.failure) failure = { error: undefined, task: tasks[reply.header.failure.place ?? -1] };
      this.#checked(reply);
      return outputs.map(
        ({ place }, at) => new RemoteBlock(this, names[at], run.sizes[place] ?? 0, run.heads.get(place)),
      );
    } catch (error) {
      this.#driver.tell({ op: "cancel", run: id });
      this.#driver.tell({ op: "release", blocks: names });
      const task = failure?.task;
      failure = { error: task ? citeOrigin(error, task.layer.origin, keyName(task)) : error, task };
      throw error;
    } finally {
      this.#runs.delete(id);
      listeners.emit((listener) => listener.runEnded?.(run, failure));
    }
  }

  /** The engine would wait for ever for a worker that has enough. */
  #checkFits(needed: ClusterWorker["resources"]): void {
    const needs = Object.entries(needed).filter(([, amount]) => amount > 0);
    const fits = ({ resources }: ClusterWorker): boolean => needs.every(([name, amount]) => amount <= resources[name]);
    if (needs.length > 0 && !this.#facts.workers.some(fits))
      throw new DaskError(
        `No one worker of the cluster has the resources ${JSON.stringify(needed)} that a task needs.`,
      );
  }

  async #write({ tasks, total, sizes }: ClusterRun, outputs: Set<Task>, outbox: Outbox): Promise<GraphWriter> {
    const graph = new GraphWriter(outbox, total, outputs);
    for (const job of jobsOf(tasks, outputs, this.#workers)) {
      const [task] = job;
      if (task.layer.kind !== "held") {
        graph.addJob(job);
        continue;
      }
      const block = task.layer.blocks[task.index];
      task.state = "done";
      sizes[task.place] = block.bytes;
      if (block instanceof RemoteBlock && block.cluster === this) graph.addHeld(task, block.name);
      else {
        const stored = block instanceof Block ? block.stored : await (block as Abroad).download();
        graph.addValue(task, toPiece(stored, this.localSlabs));
      }
    }
    return graph;
  }

  #hearStart({ run: id, place, worker }: TaskStart): void {
    const run = this.#runs.get(id);
    if (run?.tasks[place].state !== "waiting") return;
    run.tasks[place].state = "running";
    listeners.emit((listener) => listener.tasksStarted?.(run, [run.tasks[place]], this.#laneOf(worker)));
  }

  #hearEnd({ run: id, place, worker, times, bytes, head, output }: TaskReport): void {
    print(output);
    const run = this.#runs.get(id);
    if (!run) return;
    const tasks = run.tasks.slice(place, place + bytes.length);
    tasks.forEach((task, at) => {
      // A task is reported again if the engine had to recompute it.
      if (task.state !== "done") run.done++;
      task.state = "done";
      run.sizes[task.place] = bytes[at];
    });
    if (head) run.heads.set(place, Buffer.from(head, "base64"));
    const finished = {
      tasks,
      worker: this.#laneOf(worker),
      times,
      results: bytes.map((size) => ({ bytes: size })),
    };
    listeners.emit((listener) => listener.tasksFinished?.(run, finished));
  }

  #laneOf(worker: string): number {
    return getOrInsert(this.#lanes, worker, () => this.#lanes.size);
  }

  #checked(reply: Reply): Reply {
    const { failure } = reply.header;
    if (!failure) return reply;
    print(failure.output ?? []);
    throw errorFor(failure, reply.blobs, this.address);
  }
}

function print(output: Printed): void {
  for (const [name, text] of output) process[name].write(text);
}
