// elkjs on a web worker, so that a slow layout never freezes the page.
import ELK, { type ELK as Elk } from "elkjs/lib/elk-api.js";
import { type LayOut, layOut } from "./layout.ts";

/** The script is loaded when the first graph is shown. A worker cannot start from a webview's files, only from a copy. */
export function layOutOnWorker(loadScript: () => Promise<Blob>): LayOut {
  let started: Promise<Elk> | undefined;
  return async (graph) => {
    started ??= loadScript().then(start, (error: unknown) => {
      started = undefined;
      throw error;
    });
    return layOut(await started, graph);
  };
}

function start(script: Blob): Elk {
  const worker = new Worker(URL.createObjectURL(script));
  return new ELK({ workerFactory: () => worker, algorithms: ["layered"] });
}
