// A real kernel, driven by the extension's own class.
import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { join } from "node:path";
import { after } from "node:test";
import { KernelProcess } from "../../extension/kernel-process.ts";
import { assetPath } from "../../kernel/base/assets.ts";
import { makeFolder } from "../support/folder.ts";

export function startKernel(settings = {}) {
  const events = new EventEmitter();
  let messages = [];
  let cells = 0;
  let die;
  const death = new Promise((resolve) => (die = resolve));
  // Hooks run in order, and Windows cannot remove the folder of a live process.
  after(() => kernel.end());
  const folder = makeFolder();
  const notebookPath = join(folder.path, "book.dask.ts");
  const kernel = new KernelProcess(
    { node: process.execPath, program: assetPath("kernel.js"), notebookPath, settings },
    {
      onMessage(message) {
        messages.push(message);
        events.emit(`on ${message.type}`, message);
      },
      onDeath: (cause) => die(cause),
    },
  );
  const send = (message) => kernel.send(message);
  const query = (name: string, args = {}) => kernel.query(name, args);
  const failure = death.then((cause) => assert.fail(`The kernel died (${cause}). ${printed()}`));
  failure.catch(() => undefined);
  const next = async (type: string) => (await Promise.race([once(events, `on ${type}`), failure]))[0];
  const ofType = (type: string) => messages.filter((message) => message.type === type);
  const printed = () => ofType("stream").reduce((all, message) => all + message.text, "");

  async function run(code: string, debugged?: string) {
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
    return view?.text;
  }

  /** Runs a cell, and stops it at its first console output. */
  async function interrupt(code: string) {
    const result = run(code);
    await Promise.race([next("stream"), result]);
    send({ type: "stop" });
    return result;
  }

  return { ...folder, query, send, next, printed, run, show, interrupt };
}
