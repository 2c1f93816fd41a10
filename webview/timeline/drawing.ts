// A whole timeline as an SVG file, with its operations listed below.
import { counted, formatTime } from "../../kernel/base/tables.ts";
import type { TimelineView } from "../../kernel/base/views.ts";
import { type Markup, markup } from "../markup.ts";
import { colourAt } from "../palette.ts";
import { FONT_SIZE, GUTTER, heightOf, type Pen, Scene, wholeSpan } from "./scene.ts";

const WIDTH = 1000;
const LINE_HEIGHT = 18;
const INK = "#1f2328";

export function timelineDrawing(view: TimelineView): Markup {
  const shapes: Markup[] = [];
  const pen: Pen = {
    rect: (x, y, width, height, colour = INK, opacity = 1) =>
      shapes.push(
        markup`<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${colour}" opacity="${opacity}"/>\n`,
      ),
    text: (text, x, y, align, colour = INK) =>
      shapes.push(markup`<text x="${x}" y="${y}" text-anchor="${align}" fill="${colour}">${text}</text>\n`),
  };
  new Scene(view, wholeSpan(view), WIDTH - 12).draw(pen);
  const lineAt = (line: number): number => heightOf(view) + 8 + line * LINE_HEIGHT;
  view.operations.forEach(({ name, count, time }, at) => {
    pen.rect(GUTTER, lineAt(at), 10, 10, colourAt(at));
    pen.text(`${name}: ${counted(count, "task")}, ${formatTime(time)}`, GUTTER + 16, lineAt(at) + 9, "start");
  });
  return markup`<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${lineAt(view.operations.length)}"
font-family="system-ui, sans-serif" font-size="${FONT_SIZE}"><rect width="100%" height="100%" fill="#ffffff"/>
${shapes}</svg>`;
}
