// Draws a view into any element: a cell's output, a panel or a page of its own. Its styles stay inside a shadow root.
import type { View } from "../kernel/base/views.ts";
import { toElement } from "./dom.ts";
import graphStyles from "./graph/graph.css";
import { GraphExplorer } from "./graph/graph.ts";
import type { Host } from "./host.ts";
import { markup } from "./markup.ts";
import { plotElement } from "./plot/plot.ts";
import { summaryElement } from "./summary.ts";
import tableStyles from "./table/table.css";
import { tableElement } from "./table/table.ts";
import timelineStyles from "./timeline/timeline.css";
import { TimelineExplorer } from "./timeline/timeline.ts";
import styles from "./views.css";

const sheet = new CSSStyleSheet();
sheet.replaceSync(styles + tableStyles + graphStyles + timelineStyles);

export function viewElement(view: View, host: Host): Element {
  switch (view.kind) {
    case "text":
      return toElement(markup`<pre>\n${view.text}</pre>`);
    case "table":
      return tableElement(view, host);
    case "summary":
      return summaryElement(view, host);
    case "graph":
      return new GraphExplorer(view, host).element;
    case "timeline":
      return new TimelineExplorer(view, host).element;
    case "plot":
      return plotElement(view, host);
  }
}

export function styled(content: Element): Element {
  const wrapper = document.createElement("div");
  const root = wrapper.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];
  root.addEventListener("keydown", keepOwnKeys);
  root.append(content);
  return wrapper;
}

/** The editor would take these keys from a focused table, graph or field, and move, add or delete cells. */
function keepOwnKeys(event: Event): void {
  const { key, ctrlKey, metaKey, altKey, shiftKey, target } = event as KeyboardEvent;
  const isOurs = target instanceof HTMLInputElement || (/^(Arrow|Page|Home|End|Enter| )/.test(key) && !shiftKey);
  if (isOurs && !(ctrlKey || metaKey || altKey)) event.stopPropagation();
}
