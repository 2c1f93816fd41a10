// A page as one file that works offline. This module is built for Node, and the kernel and the extension load it.
import type { Page, PagePart } from "../kernel/base/views.ts";
import { Markup, markup } from "./markup.ts";
import type { PageData } from "./page.ts";

/** The hash of the empty style element that the toolkit adds. All other styles are set by the script. */
const EMPTY_STYLE = "47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU=";

const POLICY = [
  "default-src 'none'",
  `script-src 'sha256-${PAGE_SCRIPT_HASH}'`,
  `style-src 'sha256-${EMPTY_STYLE}'`,
  "worker-src blob:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

const mayShowGraph = ({ kind }: PagePart): boolean => kind === "graph" || kind === "dashboard";

export function toHtml(page: Page, readAsset: (name: string) => string): string {
  const layoutScript = page.parts.some(mayShowGraph) ? readAsset("webview/elk-worker.js") : "";
  const data = JSON.stringify({ ...page, layoutScript } satisfies PageData).replaceAll("<", "\\u003c");
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${page.title}</title>
<main></main>
<script id="page" type="application/json">${new Markup(data)}</script>
<script>${new Markup(PAGE_SCRIPT)}</script>
</html>
`.source;
}
