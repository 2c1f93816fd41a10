// A script's cells with what each one showed, printed and ran, for `dask-ts run --report`.
import { basename } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { PagePart } from "../base/views.ts";
import { pageAsHtml, writeText } from "../report/file.ts";
import { Recording } from "./recording.ts";

/** What one cell may put on the page. The terminal still gets all of it. */
const MOST_CHARACTERS = 200_000;
const MOST_OUTPUTS = 200;
const MOST_BARS = 50_000;

export class Report {
  readonly #title: string;
  readonly #parts: PagePart[] = [];
  #recording: Recording | undefined;
  #characters = 0;
  #outputs = 0;
  #isCut = false;

  /** It takes in all that is written to standard output from now on. */
  constructor(script: string) {
    this.#title = basename(script);
    this.#parts.push({ kind: "heading", text: this.#title });
    const write = process.stdout.write.bind(process.stdout);
    process.stdout.write = (chunk: string | Uint8Array, ...rest: never[]): boolean => {
      if (!this.#isCut) this.add({ kind: "text", text: stripVTControlCharacters(Buffer.from(chunk).toString()) }, true);
      return write(chunk, ...rest);
    };
  }

  startCell(cell: { readonly kind: "code" | "markdown"; readonly text: string }): void {
    this.#endCell();
    this.#parts.push(cell);
    this.#recording = new Recording();
    [this.#characters, this.#outputs, this.#isCut] = [0, 0, false];
  }

  /** @param isPrinted Whether it goes on from printed text before it. */
  add(part: PagePart, isPrinted = false): void {
    if (part.kind === "error") return void this.#parts.push(part);
    if (this.#isCut) return;
    const last = this.#parts.at(-1);
    if (part.kind === "text") {
      const text = `${part.text.slice(0, MOST_CHARACTERS - this.#characters)}${isPrinted ? "" : "\n"}`;
      this.#characters += text.length;
      if (last?.kind === "text") this.#parts.splice(-1, 1, { kind: "text", text: last.text + text });
      else this.#parts.push({ kind: "text", text });
    } else {
      this.#parts.push(part);
      this.#outputs++;
    }
    this.#isCut = this.#characters >= MOST_CHARACTERS || this.#outputs >= MOST_OUTPUTS;
    if (this.#isCut) this.#parts.push({ kind: "markdown", text: "*The rest of this cell's output is left out.*" });
  }

  write(path: string): void {
    this.#endCell();
    writeText(path, pageAsHtml({ title: this.#title, parts: this.#parts }));
  }

  #endCell(): void {
    this.#recording?.stop();
    if (this.#recording?.taskCount) this.#parts.push(this.#recording.timeline(MOST_BARS) as PagePart);
  }
}
