// A real kernel, driven over its pipe as the extension drives it.
import { spawn } from "node:child_process";
import { EventEmitter, on, once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import type { Duplex } from "node:stream";
import { after } from "node:test";
import { NODE_FLAGS } from "../../extension/kernel-process.ts";
import { assetPath } from "../../kernel/base/assets.ts";

/** A folder without node_modules, whose name needs quoting. */
export function makeFolder() {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "dask-ts (it's) #")));
  after(() => rmSync(path, { recursive: true, force: true }));
  const write = (name: string, text: string) => {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), text);
  };
  return { path, write };
}

export function startKernel(settings = {}) {
  const folder = makeFolder();
  const args = [assetPath("kernel.js"), join(folder.path, "book.dask.ts"), JSON.stringify(settings)];
  const child = spawn(process.execPath, [...NODE_FLAGS, ...args], {
    cwd: folder.path,
    stdio: ["ignore", "inherit", "inherit", "pipe"],
    detached: true,
  });
  const pipe = child.stdio[3] as Duplex;
  after(() => pipe.destroy());
  const events = new EventEmitter();
  let messages = [];
  let cells = 0;
  createInterface({ input: pipe }).on("line", (line) => {
    const message = JSON.parse(line);
    messages.push(message);
    events.emit(`on ${message.type}`, message);
  });
  const send = (message) => pipe.write(`${JSON.stringify(message)}\n`);
  const next = async (type: string) => (await once(events, `on ${type}`))[0];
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

  let queries = 0;
  async function query(name: string, args = {}, isUrgent = false) {
    const id = ++queries;
    send({ type: "query", id, name, args, isUrgent });
    for await (const [reply] of on(events, "on reply")) {
      if (reply.id !== id) continue;
      if (reply.error) throw new Error(reply.error);
      return reply.result;
    }
  }

  return { ...folder, query, child, pipe, send, next, printed, run, show, interrupt };
}
