// A cell's output on its way to the editor.
import { StringDecoder } from "node:string_decoder";
import type { KernelMessage } from "../base/messages.ts";
import type { View } from "../base/views.ts";

type StreamName = "stdout" | "stderr";

/** What one cell may show. More would freeze the editor. */
const MOST_CHARACTERS = 1_000_000;
const MOST_OUTPUTS = 1000;
/** The end of cut text is kept too, since that is where a run says how it went. */
const TAIL_CHARACTERS = 4000;

export class Output {
  private characters = 0;
  /** Displays, errors and changes of stream. The editor makes an element of each. */
  private outputs = 0;
  private lastStream: StreamName | undefined;
  /** The latest text that was left out, once there is some. */
  private tail: string | undefined;

  constructor(private readonly send: (message: KernelMessage) => void) {}

  /** Sends all that is written to the process's streams, console output included, to the editor. */
  capture(name: StreamName): void {
    const decoder = new StringDecoder();
    process[name].write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
      const [encoding] = rest;
      const data =
        typeof chunk === "string" && typeof encoding === "string"
          ? Buffer.from(chunk, encoding as BufferEncoding)
          : chunk;
      this.write(name, decoder.write(data));
      const done = rest.at(-1);
      // In a flood from a synchronous loop, deferred callbacks would pile up without end.
      if (typeof done === "function" && this.isFull()) (done as () => void)();
      else if (typeof done === "function") process.nextTick(done);
      return true;
    };
  }

  startCell(): void {
    this.characters = this.outputs = 0;
    this.lastStream = this.tail = undefined;
  }

  endCell(): void {
    if (this.tail) this.send({ type: "stream", name: "stdout", text: `…${this.tail.slice(-TAIL_CHARACTERS)}` });
    this.tail &&= "";
  }

  display(view: View): void {
    const isLong = view.kind === "text" && view.text.length > MOST_CHARACTERS;
    const shown = isLong ? { ...view, text: `${view.text.slice(0, MOST_CHARACTERS)}\n… (cut)` } : view;
    this.add({ type: "display", view: shown });
  }

  add(message: KernelMessage): void {
    this.lastStream = undefined;
    if (++this.outputs <= MOST_OUTPUTS) this.send(message);
    else this.leaveOut("");
  }

  private isFull(): boolean {
    return this.tail !== undefined;
  }

  private write(name: StreamName, text: string): void {
    if (this.isFull()) return this.leaveOut(text);
    if (name !== this.lastStream) this.outputs++;
    this.lastStream = name;
    const remaining = this.outputs > MOST_OUTPUTS ? 0 : MOST_CHARACTERS - this.characters;
    const shown = text.slice(0, remaining);
    this.characters += shown.length;
    if (shown) this.send({ type: "stream", name, text: shown });
    if (text.length > remaining) this.leaveOut(text.slice(remaining));
  }

  private leaveOut(text: string): void {
    if (this.tail === undefined) {
      const note = "\n[The output is cut here: there is too much to show. `dask-ts run` prints all of it.]\n";
      this.send({ type: "stream", name: "stderr", text: note });
    }
    this.tail = (this.tail ?? "") + text;
    if (this.tail.length > 4 * TAIL_CHARACTERS) this.tail = this.tail.slice(-TAIL_CHARACTERS);
  }
}
