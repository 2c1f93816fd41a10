import { forwardOutput } from "../worker-side.ts";
import type { Printed } from "./protocol.ts";

/** What is printed between two reports is cut to this many characters. */
const LONGEST_OUTPUT = 1_000_000;

/** Collects what this process prints. The result takes what has come since it was last called. */
export function capturePrinted(): () => Printed {
  const output: Printed[number][] = [];
  let remaining = LONGEST_OUTPUT;
  forwardOutput(({ name, chunk }) => {
    const text = Buffer.from(chunk).toString();
    const kept =
      text.length < remaining ? text : `${text.slice(0, remaining)}\n… the rest of this task's output is cut.\n`;
    if (remaining > 0) output.push([name, kept]);
    remaining -= text.length;
  });
  return () => {
    remaining = LONGEST_OUTPUT;
    return output.splice(0);
  };
}
