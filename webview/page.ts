// The script of a page: a saved file in a browser, or a panel in the editor.
import MarkdownIt from "markdown-it";
import type { Page, PagePart, ViewReply, ViewRequest } from "../kernel/base/views.ts";
import { dashboardElement } from "./dashboard.ts";
import { partOf, toElement } from "./dom.ts";
import { layOutOnWorker } from "./graph/layout-worker.ts";
import { browserHost, editorHost } from "./host.ts";
import { Markup, markup } from "./markup.ts";
import pageStyles from "./page.css";
import { styled, viewElement } from "./show.ts";
import { summaryElement } from "./summary.ts";

export interface PageData extends Page {
  readonly layoutScript: string;
}

declare const acquireVsCodeApi: (() => { postMessage(request: ViewRequest): void }) | undefined;

const { parts, layoutScript } = JSON.parse(partOf(document, "#page").textContent) as PageData;
const layOut = layOutOnWorker(() => Promise.resolve(new Blob([layoutScript])));
const editor = typeof acquireVsCodeApi === "function" ? acquireVsCodeApi() : undefined;
const host = editor
  ? editorHost(
      layOut,
      (request) => editor.postMessage(request),
      (receive) => addEventListener("message", ({ data }: MessageEvent<ViewReply>) => receive(data)),
    )
  : browserHost(layOut);

function partElement(part: PagePart): Element {
  switch (part.kind) {
    case "heading":
      return toElement(markup`<h2>${part.text}</h2>`);
    case "code":
    case "error":
      return toElement(markup`<pre class="${part.kind}">\n${part.text}</pre>`);
    case "markdown":
      // It writes any HTML in the text as text.
      return toElement(markup`<article>${new Markup(new MarkdownIt().render(part.text))}</article>`);
    case "dashboard":
      return styled(dashboardElement(host));
    case "summary":
      return styled(summaryElement(part, host, true));
    default:
      return styled(viewElement(part, host));
  }
}

const sheet = new CSSStyleSheet();
sheet.replaceSync(pageStyles);
document.adoptedStyleSheets = [sheet];

const main = partOf(document, "main");
main.className = parts.length === 1 && parts[0].kind !== "dashboard" ? "single" : "several";
main.append(...parts.map(partElement));
