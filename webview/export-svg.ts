// A view as an SVG file. This module is built for Node, and the kernel loads it to save a picture.
import ELK from "elkjs";
import { parseHTML } from "linkedom";
import type { Drawable } from "../kernel/base/views.ts";
import { graphDrawing } from "./graph/drawing.ts";
import { layOut } from "./graph/layout.ts";
import { plotFile } from "./plot/drawing.ts";
import { timelineDrawing } from "./timeline/drawing.ts";

export async function toSvg(view: Drawable): Promise<string> {
  switch (view.kind) {
    case "graph":
      return graphDrawing(view, await layOut(new ELK({ algorithms: ["layered"] }), view)).source;
    case "timeline":
      return timelineDrawing(view).source;
    case "plot":
      return plotFile(view, parseHTML("<html></html>").document).source;
  }
}
