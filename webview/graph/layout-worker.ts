// elkjs on a web worker, so that a slow layout never freezes the page.
import ELK, { type ELK as Elk } from "elkjs/lib/elk-api.js";
import { type LayOut, layOut } from "./layout.ts";

/** The script is fetched when the first graph is shown, and its worker serves all later ones. */
export function layOutOnWorker(script: URL): LayOut {
  let started: Promise<Elk> | undefined;
  return async (view) => {
    started ??= start(script).catch((error: unknown) => {
      started = undefined;
      throw error;
    });
    return layOut(await started, view);
  };
}

/** A webview's files come from another origin than its page, and a worker may not, so it starts from a copy. */
async function start(script: URL): Promise<Elk> {
  const response = await fetch(script);
  if (!response.ok) throw new Error(`The layout engine could not be loaded (${response.status}).`);
  const worker = new Worker(URL.createObjectURL(await response.blob()));
  return new ELK({ workerFactory: () => worker, algorithms: ["layered"] });
}
