// The dashboard's card for a cluster: its workers, their memory, and the way to the engine's own dashboard.
import { formatBytes } from "../kernel/base/sizes.ts";
import { counted } from "../kernel/base/tables.ts";
import type { ClusterStatus, ClusterWorker } from "../kernel/base/views.ts";
import { linkTo, type Markup, markup } from "./markup.ts";

export function clusterHeader({ address, state, dashboard, workers }: ClusterStatus): Markup {
  const engine = address.startsWith("ray:") ? "Ray" : "Dask";
  return markup`<header class="bar">
    <strong>${address}</strong>
    <span class="title">${state === "connected" ? counted(workers.length, "worker") : state}</span>
    ${dashboard !== null && linkTo(dashboard, `${engine}'s dashboard`)}
  </header>`;
}

export function clusterWorkers({ workers }: ClusterStatus): Markup {
  return markup`<table><tbody>${workers.map(workerRow)}</tbody></table>`;
}

function workerRow({ name, threads, memory, memoryLimit }: ClusterWorker): Markup {
  const hasLimit = memoryLimit > 0;
  return markup`<tr>
    <th scope="row">${name}</th>
    <td class="number">${counted(threads, "thread")}</td>
    <td width="100%">${hasLimit && markup`<progress aria-label="Memory" max="${memoryLimit}" value="${memory}"></progress>`}</td>
    <td class="number" title="Blocks in memory">${formatBytes(memory)}${hasLimit && ` of ${formatBytes(memoryLimit)}`}</td>
  </tr>`;
}
