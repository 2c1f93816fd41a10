// The script of an exported page. The graph is laid out already, so the page needs no elkjs.
import type { GraphView } from "../kernel/base/views.ts";
import type { Layout } from "./graph/layout.ts";
import { show } from "./show.ts";

export interface PageData {
  readonly view: GraphView;
  readonly layout: Layout;
}

const main = document.querySelector("main") as HTMLElement;
const { view, layout } = JSON.parse(main.dataset.page as string) as PageData;
void show(main, view, () => Promise.resolve(layout));
