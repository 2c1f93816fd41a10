// Decides what a plot shows, from its options and the data's shape or schema.
import type { ArrayExpr } from "../array/plan/expr.ts";
import { DaskError, quote, unknownName } from "../base/errors.ts";
import type { PlotAxis, PlotKind } from "../base/views.ts";
import type { FrameExpr } from "../frame/plan/frame-expr.ts";
import { UNNAMED } from "../frame/plan/schema.ts";
import { isFloat, isNumericType } from "../values/numeric-types.ts";
import type { Field } from "../values/types.ts";
import { ArrayPoints, type ArrayTrace, type Channel, FramePoints } from "./points.ts";

export interface PlotChoices {
  /** By default a heat map for a matrix, bars for text along x, and otherwise a line. */
  readonly kind?: PlotKind;
  /** The column along the bottom. By default the index, or the row's number. */
  readonly x?: string;
  /** One column, or several that get a colour each. By default every other column of numbers. */
  readonly y?: string | readonly string[];
  /** The column whose values get a colour each. In a heat map, the column whose mean is shown. */
  readonly color?: string;
}

export interface Dimension extends PlotAxis {
  /** Whether it holds whole numbers, which bins should not split. */
  readonly isWhole: boolean;
}

/** A histogram's values are in `y`. */
export interface PlotPlan {
  readonly kind: PlotKind;
  readonly points: FrameExpr;
  readonly x: Dimension;
  readonly y: Dimension;
  readonly legend?: string;
  /** If groups are numbers that stand for columns, those columns. */
  readonly groupNames?: readonly string[];
}

const counting = (label: string, scale: PlotAxis["scale"] = "number"): Dimension => ({ label, scale, isWhole: true });

export function planArrayPlot(array: ArrayExpr, { kind, ...columns }: PlotChoices): PlotPlan {
  if (Object.values(columns).some((name) => name !== undefined)) {
    throw new DaskError("An array has no columns to name in x, y or color. Use xLabel and yLabel to label its axes.");
  }
  const ndim = array.shape.length;
  kind ??= ndim === 2 ? "heatmap" : "line";
  if (kind === "heatmap" ? ndim !== 2 : ndim === 0 || (ndim > 2 && kind !== "histogram")) {
    throw new DaskError(`A ${kind} plot cannot show an array of ${ndim} dimensions. Slice or reshape it first.`);
  }
  const plan = (trace: ArrayTrace, x: Dimension, y: Dimension, legend?: string): PlotPlan => ({
    kind,
    points: new ArrayPoints(array, trace),
    x,
    y,
    legend,
  });
  if (kind === "heatmap") {
    return plan(
      { x: "column", y: "row", group: 0, value: "item" },
      counting("column"),
      counting("row", "rows"),
      "value",
    );
  }
  const hasSeries = ndim === 2 && kind !== "histogram";
  const trace = { x: "row", y: "item", group: hasSeries ? "column" : 0, value: 0 } as const;
  const values: Dimension = { label: "value", scale: "number", isWhole: !isFloat(array.dtype) };
  return plan(
    trace,
    counting("index", kind === "bar" ? "category" : "number"),
    values,
    hasSeries ? "column" : undefined,
  );
}

export function planFramePlot(frame: FrameExpr, choices: PlotChoices): PlotPlan {
  const { fields, indexLevels } = frame.schema;
  const fieldOf = (name: string): Field => {
    const field = fields.find((field) => field.name === name);
    if (field) return field;
    throw unknownName(
      "column",
      name,
      fields.flatMap(({ name }) => (name === UNNAMED ? [] : name)),
    );
  };
  const isHistogram = choices.kind === "histogram";
  const named = isHistogram ? (choices.y ?? choices.x) : choices.y;
  const x = isHistogram ? undefined : choices.x === undefined ? fields.slice(0, indexLevels).at(0) : fieldOf(choices.x);
  const color = choices.color === undefined ? undefined : fieldOf(choices.color);
  const others = fields.slice(indexLevels).filter((field) => field !== x && field !== color && holdsNumbers(field));
  const ys = named === undefined ? others : [named].flat().map(fieldOf);
  const kind = choices.kind ?? (x && dimensionOf(x).scale === "category" ? "bar" : "line");
  if (ys.length === 0) throw new DaskError("There is no column of numbers to plot. Name one in y.");
  if (ys.length > 1 && (color || kind === "heatmap")) {
    throw new DaskError(`Name one column in y, such as ${quote(ys[0].name)}: colour cannot stand for two things.`);
  }
  const { lengths, npartitions } = frame;
  if (!x && !isHistogram && !lengths && npartitions > 1)
    throw new DaskError("This frame has no index. Name a column in x.");

  const along = x ? dimensionOf(x) : counting("row");
  const xAxis: Dimension = kind === "bar" ? { ...along, scale: "category" } : along;
  const yAxis = ys.length === 1 ? dimensionOf(ys[0]) : { ...counting("value"), isWhole: false };
  const channel = ({ name }: Field, isNumber: boolean): Channel => ({ column: name, isNumber });
  const isHeat = kind === "heatmap";
  const traces = ys.map((y, position) => ({
    x: x ? channel(x, xAxis.scale !== "category") : ("row" as const),
    y: channel(y, !isHeat || yAxis.scale !== "category"),
    group: color && !isHeat ? channel(color, false) : position,
    value: color && isHeat ? channel(color, true) : 0,
  }));
  const groupNames = ys.length > 1 ? ys.map(({ name }) => name) : undefined;
  const legend = color?.name ?? (groupNames && "column");
  return { kind, points: new FramePoints(frame, traces, lengths), x: xAxis, y: yAxis, legend, groupNames };
}

function holdsNumbers({ type: { kind } }: Field): boolean {
  return (isNumericType(kind) && kind !== "bool") || ["decimal", "duration", "null", "unknown"].includes(kind);
}

function dimensionOf(field: Field): Dimension {
  const { kind } = field.type;
  const label = field.name === UNNAMED ? "index" : kind === "duration" ? `${field.name} (ms)` : field.name;
  const scale = kind === "date" || kind === "timestamp" ? "time" : holdsNumbers(field) ? "number" : "category";
  return { label, scale, isWhole: kind.includes("int") };
}
