// Draws a view into any element: a cell's output, a panel or a page of its own. Its styles stay inside a shadow root.
import type { View } from "../kernel/base/views.ts";
import { showGraph } from "./graph/graph.ts";
import type { LayOut } from "./graph/layout.ts";
import { toElement } from "./dom.ts";
import { markup } from "./markup.ts";
import { summaryMarkup } from "./summary.ts";
import { tableMarkup } from "./table.ts";
import styles from "./views.css";

const sheet = new CSSStyleSheet();
sheet.replaceSync(styles);

export async function show(parent: Element, view: View, layOut: LayOut): Promise<void> {
  const host = document.createElement("div");
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];
  parent.replaceChildren(host);
  root.addEventListener("keydown", keepScrollingKeys);
  switch (view.kind) {
    case "text":
      return root.append(toElement(markup`<pre>${view.text}</pre>`));
    case "table":
      return root.append(toElement(tableMarkup(view)));
    case "summary":
      return root.append(toElement(summaryMarkup(view)));
    case "graph":
      return showGraph(root, view, layOut);
  }
}

/** The editor would take these keys from a focused table or graph, and move to another cell. */
function keepScrollingKeys(event: Event): void {
  const { key, ctrlKey, metaKey, altKey, shiftKey } = event as KeyboardEvent;
  if (/^(Arrow|Page|Home|End)/.test(key) && !(ctrlKey || metaKey || altKey || shiftKey)) event.stopPropagation();
}
