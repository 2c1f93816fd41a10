// The kernel's work as it happens. The page asks, so a kernel does nothing for a dashboard that is closed or hidden.
import { formatCount } from "../kernel/base/sizes.ts";
import { counted } from "../kernel/base/tables.ts";
import type { Activity, ClusterStatus } from "../kernel/base/views.ts";
import { clusterHeader, clusterWorkers } from "./cluster.ts";
import { partOf, toElement } from "./dom.ts";
import { GraphExplorer } from "./graph/graph.ts";
import type { Host } from "./host.ts";
import { type Markup, markup } from "./markup.ts";
import { laneName } from "./timeline/scene.ts";
import { TimelineExplorer } from "./timeline/timeline.ts";

const POLL_MS = 400;
const STATES = { running: "Running", done: "Finished", failed: "Failed or stopped" };

export function dashboardElement(host: Host): HTMLElement {
  const element = toElement(markup`
    <div class="dashboard">
      <section class="card cluster" aria-label="The cluster" hidden><div class="head"></div><div class="workers"></div></section>
      <div class="now">${idle()}</div><div class="past"></div><div class="plan"></div>
    </div>`);
  const shown = new Map<string, string>();
  let timeline: TimelineExplorer | undefined;
  let drawn: { readonly run: string; readonly graph?: GraphExplorer } | undefined;
  let last = "null";

  /** What has not changed stays, so that a link keeps its focus and a click on it is not lost. */
  function fill(selector: string, content: Markup): void {
    if (shown.get(selector) !== content.source) partOf(element, selector).replaceChildren(toElement(content));
    shown.set(selector, content.source);
  }

  function updateCluster(cluster: ClusterStatus | null): void {
    partOf(element, ".cluster").hidden = !cluster;
    if (!cluster) return;
    fill(".cluster .head", clusterHeader(cluster));
    fill(".cluster .workers", clusterWorkers(cluster));
  }

  function update(activity: Activity | null): void {
    fill(".now", activity ? progress(activity) : idle());
    if (!activity) return;
    partOf(element, ".past").hidden = activity.timeline.lanes.length === 0;
    if (timeline) timeline.update(activity.timeline);
    else partOf(element, ".past").append((timeline = new TimelineExplorer(activity.timeline, host)).element);
    // A new kernel numbers its runs from the start again.
    const run = `${activity.timeline.start} ${activity.run}`;
    if (drawn?.run !== run) {
      drawn = { run, graph: activity.graph && new GraphExplorer(activity.graph, host) };
      partOf(element, ".plan").replaceChildren(drawn.graph?.element ?? "");
    }
    drawn.graph?.showStates(activity.nodes);
  }

  async function poll(): Promise<void> {
    // A notebook with no kernel has no activity.
    const activity = (await host.ask?.("activity", {}).catch(() => null)) ?? null;
    updateCluster((await host.ask?.("cluster", {}).catch(() => null)) ?? null);
    setTimeout(() => void poll(), POLL_MS);
    const text = JSON.stringify(activity);
    if (text !== last) update(activity);
    last = text;
  }

  void poll();
  return element;
}

function idle(): Markup {
  return markup`<p class="idle">Nothing has been computed yet. Run a cell, and its tasks show here.</p>`;
}

function progress({ state, done, total, workers }: Activity): Markup {
  const rows = workers.map(
    (
      worker,
    ) => markup`<tr><th scope="row">${laneName(worker)}</th><td class="number">${formatCount(worker.done)} done</td>
<td width="100%">${worker.task ?? markup`<span class="missing">idle</span>`}</td></tr>`,
  );
  return markup`<section class="card" data-state="${state}" aria-label="The latest computation">
    <header class="bar"><strong>${STATES[state]}</strong>
      <progress max="${total}" value="${done}"></progress><span>${formatCount(done)} of ${counted(total, "task")}</span>
    </header>
    <table><tbody>${rows}</tbody></table>
  </section>`;
}
