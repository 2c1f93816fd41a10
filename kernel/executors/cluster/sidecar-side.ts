// A worker process beside a Dask or Ray worker. It runs one task for each frame that comes over its socket.
import { Socket } from "node:net";
import { deserialize, serialize } from "node:v8";
import type { Stored } from "../../scheduler/block.ts";
import { bucketOf } from "../stored.ts";
import { addTask, type FlatTasks, restore } from "../wire.ts";
import { forwardOutput, type WorkerSide } from "../worker-side.ts";
import { type Frame, readFrames, writeFrame } from "./frames.ts";
import type { Printed, SharedBlob, SidecarOrder, SidecarReport, TaskBlob } from "./protocol.ts";

/** What one task prints is cut to this many characters. */
const LONGEST_OUTPUT = 1_000_000;

export function serveCluster(side: WorkerSide, descriptor: number): void {
  const socket = new Socket({ fd: descriptor });
  const output: Printed[number][] = [];
  let room = LONGEST_OUTPUT;
  forwardOutput(({ name, chunk }) => {
    const text = Buffer.from(chunk).toString();
    if (room > 0)
      output.push([
        name,
        text.length < room ? text : `${text.slice(0, room)}\n… the rest of this task's output is cut.\n`,
      ]);
    room -= text.length;
  });

  async function run({ header, blobs }: Frame<SidecarOrder>): Promise<void> {
    const [own, ...rest] = blobs.map((blob): unknown => deserialize(blob));
    const shared = rest.splice(0, header.shared) as SharedBlob[];
    const task = own as TaskBlob;
    const tasks: FlatTasks = { slots: [], names: [] };
    const steps = shared.flatMap((blob) => ("steps" in blob ? blob.steps : []));
    addTask(tasks, { ...task, steps: [...task.steps, ...steps], inputs: rest as Stored[] });
    const crates = shared.flatMap((blob) => ("crate" in blob ? [blob.crate] : []));
    const { results, times, failure } = await side.obey({
      closedOutboxes: header.closed,
      job: { outbox: header.outbox, crates, tasks },
    });

    const answer = (failure ? [failure.error] : piecesOf(restore(results[0]))).map((piece) => serialize(piece));
    const bytes = answer.reduce((total, blob) => total + blob.length, 0);
    room = LONGEST_OUTPUT;
    writeFrame(
      socket,
      { failed: failure !== undefined, times, bytes, output: output.splice(0) } satisfies SidecarReport,
      answer,
    );
  }
  readFrames<SidecarOrder>(socket, (frame) => void run(frame));
}

function piecesOf(result: Stored): Stored[] {
  return result.form === "buckets" ? (result.tree as unknown[]).map((_, bucket) => bucketOf(result, bucket)) : [result];
}
