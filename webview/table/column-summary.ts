// A few marks under a column's name: how its values spread, and how many are missing.
import { formatCount } from "../../kernel/base/sizes.ts";
import { counted } from "../../kernel/base/tables.ts";
import type { Cell, TableColumn } from "../../kernel/base/views.ts";
import { type Markup, markup } from "../markup.ts";

const BARS = 12;
const HEIGHT = 16;

export function columnSummary({ isNumeric }: TableColumn, cells: readonly Cell[]): Markup {
  const present = cells.filter((cell) => cell !== null);
  const [counts, words] = isNumeric ? spreadOfNumbers(present) : spreadOfText(present);
  const tallest = Math.max(...counts);
  const bars = counts.map((count, at) =>
    count > 0 ? `M${at * 6 + 2.5} ${HEIGHT}v-${Math.ceil((HEIGHT * count) / tallest)}` : "",
  );
  const missing = cells.length - present.length;
  return markup`<span class="spread" title="Of the first ${counted(cells.length, "row")}">
<svg width="${BARS * 6}" height="${HEIGHT}" aria-hidden="true"><path d="${bars}"/></svg>
<small>${words}</small><small class="${missing > 0 && "warning"}">${formatCount(missing)} missing</small></span>`;
}

function spreadOfNumbers(cells: readonly string[]): [counts: number[], words: string] {
  const values = cells.map(Number).filter(Number.isFinite);
  if (values.length === 0) return [[], "no values"];
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const counts = new Array<number>(BARS).fill(0);
  for (const value of values) counts[Math.min(BARS - 1, Math.floor((BARS * (value - least)) / (most - least)) || 0)]++;
  return [counts, `${brief(least)} to ${brief(most)}`];
}

function brief(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e5 || (size < 1e-3 && size > 0)) return value.toExponential(1).replace("+", "");
  return String(size >= 100 ? Math.round(value) : Number(value.toPrecision(2)));
}

/** The bars are the commonest values. */
function spreadOfText(cells: readonly string[]): [counts: number[], words: string] {
  const counts = new Map<string, number>();
  for (const cell of cells) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  return [[...counts.values()].sort((a, b) => b - a).slice(0, BARS), `${formatCount(counts.size)} distinct`];
}
