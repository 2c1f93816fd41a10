// A plot as SVG, by Observable Plot. The legend is made of marks too, so that it is part of a saved file.
import * as Plot from "@observablehq/plot";
import type { PlotAxis, PlotPoint, PlotView } from "../../kernel/base/views.ts";
import { type Markup, markup } from "../markup.ts";
import { colourAt, PALETTE } from "../palette.ts";

const WIDTH = 720;
const HEIGHT = 380;
const LEGEND_WIDTH = 130;
const LONGEST_LABEL = 16;
const RAMP_STEPS = 9;

const SCALES = { number: "linear", rows: "linear", time: "utc", category: "band" } as const;

const short = (label: unknown): string => {
  const text = String(label);
  return text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text;
};

export function plotDrawing(view: PlotView, document: Document, hasTips: boolean): SVGElement {
  const { mark, x, y, points, title, legend } = view;
  const keys = legendKeys(view);
  const isCrowded = x.scale === "category" && new Set(points.map((point) => point.x)).size > 8;
  const heading = Plot.text(title === undefined ? [] : [title], {
    frameAnchor: "top",
    dy: -40,
    fontSize: 14,
    fontWeight: 600,
  });
  // Plot would put this label in the corner of the drawing, however narrow the ticks are.
  const yAxis = [
    Plot.axisY({ label: null, tickFormat: yTickFormat(view) }),
    Plot.text([y.label], { frameAnchor: "top-left", dx: -24, dy: -20 }),
  ];
  const drawing = Plot.plot({
    document,
    width: WIDTH,
    height: HEIGHT,
    marginTop: title === undefined ? 30 : 52,
    marginLeft: y.scale === "category" ? 110 : 64,
    marginRight: keys.length > 0 ? LEGEND_WIDTH : 24,
    marginBottom: isCrowded ? 84 : 40,
    x: {
      ...scaleOf(
        x,
        points.map((point) => point.x),
      ),
      tickRotate: isCrowded ? -40 : 0,
      labelAnchor: "center",
    },
    y: {
      ...scaleOf(
        y,
        points.map((point) => point.y),
      ),
      grid: mark !== "heatmap",
    },
    color:
      mark === "heatmap"
        ? { type: "linear", scheme: "viridis", label: legend }
        : { domain: keys, range: PALETTE, label: legend },
    marks: [yAxis, dataMark(view, hasTips), heading, ...legendMarks(view, keys)],
  }) as SVGElement;
  // A page's content policy forbids a style element. This one only sizes the drawing.
  drawing.querySelector("style")?.remove();
  drawing.setAttribute("font-size", "11");
  return drawing;
}

/** Written out by hand, since the DOM that Node is given does not write well-formed XML. */
export function plotFile(view: PlotView, document: Document): Markup {
  const write = (node: Node): Markup => {
    if (node.nodeType !== node.ELEMENT_NODE) return markup`${node.textContent ?? ""}`;
    const { localName, attributes, childNodes } = node as Element;
    const pairs = Array.from(attributes, ({ name, value }) => markup` ${name}="${value}"`);
    return markup`<${localName}${pairs}>${Array.from(childNodes, write)}</${localName}>`;
  };
  return markup`<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}" color="#1f2328">
<rect width="100%" height="100%" fill="#ffffff"/>${write(plotDrawing(view, document, false))}</svg>`;
}

/** Millions in full would not fit in the margin. */
function yTickFormat({ y, points }: PlotView): Plot.AxisYOptions["tickFormat"] {
  if (y.scale === "category") return short;
  return y.scale !== "time" && points.some((point) => Math.abs(Number(point.y)) >= 1e6) ? "~s" : undefined;
}

function scaleOf({ label, scale }: PlotAxis, values: readonly unknown[]): Plot.ScaleOptions {
  const common = { label, type: SCALES[scale], reverse: scale === "rows", labelArrow: false };
  return scale === "category" ? { ...common, domain: [...new Set(values)], tickFormat: short } : common;
}

function dataMark({ mark, points, x, y, legend }: PlotView, tip: boolean): Plot.Markish {
  const colour = legend === undefined ? colourAt(0) : "color";
  const extent = (name: "x" | "y", { step }: PlotAxis): object =>
    step === undefined
      ? { [name]: name }
      : { [`${name}1`]: name, [`${name}2`]: (point: PlotPoint) => Number(point[name]) + step };
  switch (mark) {
    case "line":
      return Plot.line(points, { x: "x", y: "y", stroke: colour, tip });
    case "scatter":
      return Plot.dot(points, {
        x: "x",
        y: "y",
        fill: colour,
        r: points.length > 1000 ? 1.6 : 3,
        fillOpacity: 0.75,
        tip,
      });
    case "bar":
      return Plot.barY(points, { x: "x", y: "y", fill: colour, tip });
    case "histogram":
      return Plot.rectY(points, { ...extent("x", x), y: "y", fill: colour, insetRight: 1, tip });
    case "heatmap":
      return Plot.rect(points, {
        ...extent("x", x),
        ...extent("y", y),
        fill: "color",
        shapeRendering: "crispEdges",
        tip,
      });
  }
}

/** The names of the series, or even steps down a heat map's range. */
function legendKeys({ mark, legend, points }: PlotView): (string | number)[] {
  const colours = [...new Set(points.flatMap(({ color }) => color ?? []))];
  if (legend === undefined || mark !== "heatmap" || colours.length < 2) return colours;
  const [least, most] = [Math.min(...(colours as number[])), Math.max(...(colours as number[]))];
  return Array.from({ length: RAMP_STEPS }, (_, step) => most - ((most - least) * step) / (RAMP_STEPS - 1));
}

function legendMarks({ legend = "" }: PlotView, keys: readonly (string | number)[]): Plot.Markish[] {
  const label = (text: string, dx: number, dy: number): Plot.Markish =>
    Plot.text([short(text)], { frameAnchor: "top-right", textAnchor: "start", lineAnchor: "middle", dx, dy });
  const entries = keys.flatMap((key, at) => [
    Plot.dot([key], { frameAnchor: "top-right", dx: 22, dy: 24 + 16 * at, symbol: "square", r: 6, fill: () => key }),
    label(typeof key === "number" ? String(Number(key.toPrecision(3))) : key, 34, 24 + 16 * at),
  ]);
  return keys.length > 0 ? [label(legend, 16, 6), ...entries] : [];
}
