// A summary as the Markdown of a hover. Names and paths come from the user's files, and must stay text.
import { formatCount } from "../../kernel/base/sizes.ts";
import type { SummaryView, TableColumn } from "../../kernel/base/views.ts";
import { gridDrawing } from "../../webview/grid.ts";

const MOST_COLUMNS = 24;
const LONGEST_NAME = 40;
const LONGEST_FACT = 120;

export function summaryMarkdown(
  summary: SummaryView,
  linkTo: (command: "showGraph" | "showPreview") => string,
): string {
  const { title, facts, columns = [], advice, grid, blocks, handle } = summary;
  const links = [
    handle && `[Show graph](${linkTo("showGraph")})`,
    handle && blocks && `[Preview](${linkTo("showPreview")})`,
  ];
  // A hover is only a few lines tall before it scrolls, so what matters most comes first.
  const parts = [
    [`**${text(title, LONGEST_FACT)}**`, ...links].filter(Boolean).join(" · "),
    advice && `⚠ ${text(advice, Infinity)}`,
    factTable(facts, grid),
    columnList(columns),
  ];
  return parts.filter(Boolean).join("\n\n");
}

function factTable(facts: SummaryView["facts"], grid: SummaryView["grid"]): string {
  const lines = facts.map(([label, value]) => {
    const heading = label.replace(/^./, (first) => first.toUpperCase());
    return `${text(heading, LONGEST_NAME)}: <b>${text(value, LONGEST_FACT)}</b>`;
  });
  if (!grid) return lines.join("<br>");
  const picture = `data:image/svg+xml;base64,${Buffer.from(gridDrawing(grid).source).toString("base64")}`;
  return `<table><tr><td>${lines.join("<br>")}</td><td><img alt="The grid of chunks" src="${picture}"></td></tr></table>`;
}

function columnList(columns: readonly TableColumn[]): string {
  const shown = columns.slice(0, MOST_COLUMNS).map(({ name, type, isIndex }) => {
    const kind = isIndex ? `${type}, index` : type;
    return `${text(name, LONGEST_NAME)}&nbsp;*${text(kind, LONGEST_NAME)}*`;
  });
  const more = columns.length - shown.length;
  return [...shown, ...(more > 0 ? [`and ${formatCount(more)} more`] : [])].join(" · ");
}

/** A character reference is never markup, nor the start of an automatic link. */
function text(raw: string, longest: number): string {
  const characters = [...raw.slice(0, 2 * longest + 1).replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, " ")];
  const cut = characters.length > longest ? `${characters.slice(0, longest).join("")}…` : characters.join("");
  return (cut || '""').replace(/[!-/:-@[-`{-~]|^ | $/g, (character) => `&#${character.charCodeAt(0)};`);
}
