// Turns whatever was thrown into a report that names the user's cell and line.
import { inspect } from "node:util";
import { isNativeError } from "node:util/types";
import type { CellError } from "../base/messages.ts";
import { captureOrigin, IN_TASK, type Origin } from "../base/origin.ts";
import { describeFrame, userFrames } from "../base/source-maps.ts";

const MOST_CAUSES = 5;
const LONGEST_MESSAGE = 20_000;

let lastThrow: { readonly value: unknown; readonly origin: Origin } | undefined;

const isError = (value: unknown): value is Error => isNativeError(value) || value instanceof Error;

/** Remembers where a value without a stack was thrown. */
export function thrown(value: unknown): unknown {
  if (!isError(value)) lastThrow = { value, origin: captureOrigin() };
  return value;
}

/** @param statement The cell's running statement, which is cited if the stack names no cell. */
export function describeFailure(value: unknown, statement?: Origin): CellError {
  const origin = isError(value) ? value : Object.is(lastThrow?.value, value) ? lastThrow?.origin : undefined;
  const frames = userFrames(String(origin?.stack));
  if (!frames.some(({ cell }) => cell)) frames.push(...userFrames(statement?.stack ?? ""));
  const inCell = frames.find(({ cell }) => cell);
  const message = messageOf(value, 0);
  return {
    name: isError(value) ? String(value.name) : "Uncaught",
    message: message.length > LONGEST_MESSAGE ? `${message.slice(0, LONGEST_MESSAGE)}…` : message,
    // Recursion repeats a frame, and so does an origin that was cited on top of the stack that holds it.
    stack: [...new Set(frames.map(describeFrame)), ...taskLines(origin)].join("\n"),
    location: inCell?.cell && { cellId: inCell.cell.id, line: inCell.line, column: inCell.column },
  };
}

function taskLines(origin: Origin | undefined): string[] {
  return String(origin?.stack)
    .split("\n")
    .filter((line) => line.trimStart().startsWith(IN_TASK));
}

function messageOf(value: unknown, depth: number): string {
  if (!isError(value)) return inspect(value, { customInspect: false });
  const own = depth === 0 ? String(value.message) : `${value.name}: ${value.message}`;
  if (depth === MOST_CAUSES) return own;
  const causes = causesOf(value).slice(0, MOST_CAUSES);
  return [own, ...causes.map((cause) => `Caused by ${messageOf(cause, depth + 1)}`)].join("\n");
}

/** `using` reports two failures as one, in `error` and `suppressed`. */
function causesOf(error: Error & { error?: unknown; suppressed?: unknown }): unknown[] {
  if (error instanceof AggregateError && Array.isArray(error.errors)) return error.errors as unknown[];
  if (error.name === "SuppressedError") return [error.suppressed, error.error];
  return error.cause === undefined ? [] : [error.cause];
}
