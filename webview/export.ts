// Views as files that stand alone. This module is built for Node, and the kernel loads it to save a picture.
import ELK from "elkjs";
import type { Exporters } from "../kernel/base/views.ts";
import { graphDrawing } from "./graph/drawing.ts";
import { layOut } from "./graph/layout.ts";
import { Markup, markup } from "./markup.ts";
import pageStyles from "./page.css";
import type { PageData } from "./page.ts";

const elk = new ELK({ algorithms: ["layered"] });

export const toSvg: Exporters["toSvg"] = async (view) => `${graphDrawing(view, await layOut(elk, view)).source}\n`;

export const toHtml: Exporters["toHtml"] = async (view) => {
  const data: PageData = { view, layout: await layOut(elk, view) };
  // The toolkit adds an empty style element, and fills it from its script.
  const styles = `${await hashOf(pageStyles)} ${await hashOf("")}`;
  const policy = `default-src 'none'; script-src ${await hashOf(PAGE_SCRIPT)}; style-src ${styles}`;
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Task graph</title>
<style>${new Markup(pageStyles)}</style>
<main data-page="${JSON.stringify(data)}"></main>
<script>${new Markup(PAGE_SCRIPT)}</script>
</html>
`.source;
};

async function hashOf(text: string): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return `'sha256-${btoa(String.fromCharCode(...new Uint8Array(digest)))}'`;
}
