// The error that a user sees for a failure that the driver reports.
import { deserialize } from "node:v8";
import { DaskError, quote } from "../../base/errors.ts";
import { unpackError } from "../../shipping/errors.ts";
import type { Failure } from "./protocol.ts";

/** A sidecar runs our code from a folder of this name, so its frames would pass for the user's. */
const SIDECAR_FRAME = /\n +at .*\/dask-ts-code-.*/g;

export function errorFor({ message, isClear }: Failure, blobs: readonly Buffer[], address: string): unknown {
  if (message === undefined) return thrownByTask(unpackError(deserialize(blobs[0])));
  const advice = "Check that its scheduler and workers are running, and connect again.";
  return new DaskError(isClear ? message : `The cluster at ${address} failed. ${advice}\n${message}`);
}

function thrownByTask(error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  error.stack = error.stack?.replace(SIDECAR_FRAME, "");
  // A package travels as its path on this machine, which is all that Node's own message would give.
  const [, folder, name] = /^Cannot find module '(.*)\/node_modules\/((?:@[^/]+\/)?[^/']+)/.exec(error.message) ?? [];
  if (!name) return error;
  const advice = `Install it in ${quote(folder)} on every worker, or share that folder with them.`;
  return new DaskError(`A worker of the cluster lacks the npm package ${quote(name)}. ${advice}`, { cause: error });
}
