// A real kernel, driven by the extension's own class. Tests and benchmarks both use it.
import { EventEmitter, once } from "node:events";
import { KernelProcess } from "../../extension/kernel-process.ts";
import { assetPath } from "../../kernel/base/assets.ts";
import type { Debugged, EditorMessage, KernelMessage, KernelSettings } from "../../kernel/base/messages.ts";

type MessageOf<Type> = Extract<KernelMessage, { type: Type }>;

export type DrivenKernel = ReturnType<typeof driveKernel>;

export function driveKernel(notebookPath: string, settings: KernelSettings = {}) {
  const events = new EventEmitter();
  let messages: KernelMessage[] = [];
  let cells = 0;
  const kernel = new KernelProcess(
    { node: process.execPath, program: assetPath("kernel.js"), notebookPath, settings },
    {
      onMessage(message) {
        messages.push(message);
        events.emit(`on ${message.type}`, message);
      },
      onDeath: (cause) => events.emit("death", cause),
    },
  );
  const send = (message: EditorMessage) => kernel.send(message);
  const query = (name: string, args = {}) => kernel.query(name, args);
  const failure = once(events, "death").then(([cause]) => {
    throw new Error(`The kernel died (${cause}). ${printed()}`);
  });
  failure.catch(() => undefined);
  const next = async <Type extends string>(type: Type) =>
    (await Promise.race([once(events, `on ${type}`), failure]))[0] as MessageOf<Type>;
  const ofType = <Type extends string>(type: Type) =>
    messages.filter((message): message is MessageOf<Type> => message.type === type);
  const printed = (): string => ofType("stream").reduce((all, message) => all + message.text, "");

  async function run(code: string, debugged?: Debugged) {
    const number = ++cells;
    messages = [];
    send({ type: "execute", cell: { id: `id${number}`, number, code }, debugged });
    const { outcome } = await next("done");
    const view = ofType("display").at(-1)?.view;
    return { outcome, number, messages, view, printed: printed(), error: ofType("error").at(0)?.error };
  }

  /** The text of the cell's last expression. */
  async function show(code: string) {
    const { view, error } = await run(code);
    if (error) throw new Error(`${error.name}: ${error.message}\n${error.stack}`);
    return view?.kind === "text" ? view.text : undefined;
  }

  /** Runs a cell, and stops it at its first console output. */
  async function interrupt(code: string) {
    const result = run(code);
    await Promise.race([next("stream"), result]);
    send({ type: "stop" });
    return result;
  }

  return { end: () => kernel.end(), query, send, next, printed, run, show, interrupt };
}
