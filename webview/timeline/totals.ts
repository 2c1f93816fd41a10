// The time that each operation took, longest first. It is also the key to the timeline's colours.
import { formatCount } from "../../kernel/base/sizes.ts";
import { formatTime } from "../../kernel/base/tables.ts";
import type { TimelineView } from "../../kernel/base/views.ts";
import { type Markup, markup } from "../markup.ts";
import { colourAt } from "../palette.ts";

export function totalsMarkup({ operations }: TimelineView): Markup {
  const busy = operations.reduce((sum, { time }) => sum + time, 0);
  const order = [...operations.keys()].sort((a, b) => operations[b].time - operations[a].time);
  const rows = order.map((position) => {
    const { name, count, time } = operations[position];
    const share = time / busy || 0;
    const bar = (width: string): Markup =>
      markup`<svg width="${width}" height="10" aria-hidden="true"><rect width="100%" height="10" fill="${colourAt(position)}"/></svg>`;
    const numbers = [formatCount(count), formatTime(time), formatTime(time / count), `${Math.round(100 * share)}%`];
    return markup`<tr><td>${bar("10")} ${name}</td>${numbers.map((text) => markup`<td class="number">${text}</td>`)}
<td width="20%">${bar(`${Math.ceil(100 * share)}%`)}</td></tr>`;
  });
  const headers = ["Tasks", "Total", "Mean", "Share"].map((name) => markup`<th class="number">${name}</th>`);
  return markup`<table><thead><tr><th>Operation</th>${headers}<th></th></tr></thead><tbody>${rows}</tbody></table>`;
}
