// Reduces any number of points to what a picture can show: one pass finds their ranges, and another bins them.
import { DaskError } from "../../base/errors.ts";
import { formatCount } from "../../base/sizes.ts";
import type { PlotKind, PlotPoint, PlotView } from "../../base/views.ts";
import { displayColumn } from "../../compute/convert/display.ts";
import type { Dimension, PlotPlan } from "../../report/plot-plan.ts";
import type { ComputeOptions } from "../compute.ts";
import { col, type ColumnExpression } from "../frames/column-expression.ts";
import { DataFrame } from "../frames/dataframe.ts";

/** Up to here, every point is drawn. */
const FEW_POINTS = 5000;
const MOST_GROUPS = 20;
const MOST_BARS = 500;
const MOST_CELLS = 20_000;
const LINE_BINS = 700;
const HISTOGRAM_BINS = 30;

type Reduced = Pick<PlotView, "x" | "y" | "points" | "legend" | "note">;
type Axis = "x" | "y";

/** Every value is text, or "null". */
type Row = Readonly<Record<string, string>>;

interface Bins {
  /** The number of a point's bin. */
  readonly number: ColumnExpression;
  readonly step?: number;
  readonly startOf: (bin: string) => number | string;
}

export async function reducePlot(plan: PlotPlan, bins: number | undefined, options: ComputeOptions): Promise<Reduced> {
  const cloud = new Cloud(plan, options);
  await cloud.survey();
  const { x, y, legend } = plan;
  return { x, y, legend, ...(await REDUCTIONS[plan.kind](cloud, bins)) };
}

class Cloud {
  readonly points: DataFrame;
  /** For each group, its size and ranges. */
  #groups: Row[] = [];

  constructor(
    readonly plan: PlotPlan,
    private readonly options: ComputeOptions,
  ) {
    const numeric = [...this.#numericAxes, "value"];
    this.points = numeric.reduce(
      (frame, name) => frame.filter(col(name).abs().lt(Infinity)),
      new DataFrame(plan.points),
    );
  }

  get size(): number {
    return this.#groups.reduce((sum, group) => sum + Number(group.size), 0);
  }

  get groupCount(): number {
    return Math.max(1, this.#groups.length);
  }

  get #numericAxes(): Axis[] {
    return (["x", "y"] as const).filter((axis) => this.plan[axis].scale !== "category");
  }

  async survey(): Promise<void> {
    const ranges = Object.fromEntries(this.#numericAxes.map((axis) => [axis, ["min", "max"] as const]));
    const groups = this.points.groupby("group").agg({ ...ranges, size: col("value").count() });
    this.#groups = await this.rows(groups, MOST_GROUPS, "colours");
  }

  async rows(frame: DataFrame, most = Infinity, noun = ""): Promise<Row[]> {
    const { schema, batches } = await (most === Infinity
      ? frame.compute(this.options)
      : frame.head(most + 1, this.options));
    const rows = batches.flatMap(({ length, columns }) => {
      const cells = columns.map(displayColumn);
      return Array.from({ length }, (_, row) =>
        Object.fromEntries(schema.fields.map(({ name }, at) => [name, cells[at][row] ?? "null"])),
      );
    });
    if (rows.length <= most) return rows;
    throw new DaskError(`The plot would have more than ${formatCount(most)} ${noun}. Filter or group the data first.`);
  }

  /** @param isExact Whether there must be that many bins, even if they then split whole numbers. */
  bins(axis: Axis, count: number, isExact = false): Bins {
    const { scale, isWhole }: Dimension = this.plan[axis];
    if (scale === "category") return { number: col(axis), startOf: (bin) => bin };
    const least = Math.min(...this.#groups.map((group) => Number(group[`${axis}_min`])));
    const range = Math.max(...this.#groups.map((group) => Number(group[`${axis}_max`]))) - least;
    const [start, step] = !(range > 0)
      ? [this.size > 0 ? least - 0.5 : 0, 1]
      : isWhole && !isExact
        ? [least - 0.5, Math.ceil((range + 1) / count)]
        : [least, range / count];
    const bin = col(axis).sub(start).div(step).astype("int32");
    // The last bin includes its end.
    return { number: bin.sub(bin.ge(count).astype("int32")), step, startOf: (bin) => start + Number(bin) * step };
  }

  point(x: number | string, y: number | string, { group }: Row): PlotPoint {
    const { legend, groupNames } = this.plan;
    return { x, y, color: legend === undefined ? undefined : (groupNames?.[Number(group)] ?? group) };
  }

  pointOf = (row: Row): PlotPoint =>
    this.point(this.plan.x.scale === "category" ? row.x : Number(row.x), Number(row.y), row);
}

const REDUCTIONS: Record<
  PlotKind,
  (cloud: Cloud, bins?: number) => Promise<Partial<Reduced> & Pick<Reduced, "points">>
> = {
  async line(cloud) {
    const isCategory = cloud.plan.x.scale === "category";
    if (cloud.size <= FEW_POINTS || isCategory) {
      const points = (await cloud.rows(cloud.points, FEW_POINTS, "points along text")).map(cloud.pointOf);
      return { points: isCategory ? points : points.sort((a, b) => Number(a.x) - Number(b.x)) };
    }
    const binned = cloud.points.assign({ bin: cloud.bins("x", LINE_BINS).number }).groupby(["group", "bin"]);
    const rows = await cloud.rows(binned.agg({ x: "mean", y: ["min", "max"] }));
    return {
      points: rows.flatMap((row) => [row.y_min, row.y_max].map((y) => cloud.point(Number(row.x), Number(y), row))),
      note: `${formatCount(cloud.size)} points, drawn as the least and greatest in each of ${LINE_BINS} steps`,
    };
  },

  async scatter(cloud) {
    if (cloud.size <= FEW_POINTS) return { points: (await cloud.rows(cloud.points)).map(cloud.pointOf) };
    const side = Math.floor(Math.sqrt(MOST_CELLS / cloud.groupCount)) - 1;
    const cells = cloud.points.assign({ across: cloud.bins("x", side).number, up: cloud.bins("y", side).number });
    const firsts = cells.groupby(["group", "across", "up"]).agg({ x: "first", y: "first" });
    const points = (await cloud.rows(firsts, MOST_CELLS, "points")).map(cloud.pointOf);
    return {
      points,
      note: `${formatCount(points.length)} of ${formatCount(cloud.size)} points: of those that overlap, one is drawn`,
    };
  },

  async bar(cloud) {
    const bars = cloud.size <= MOST_BARS ? cloud.points : cloud.points.groupby(["x", "group"]).agg({ y: "sum" });
    const note = cloud.size > MOST_BARS ? `Sums of ${formatCount(cloud.size)} values` : undefined;
    return { points: (await cloud.rows(bars, MOST_BARS, "bars")).map(cloud.pointOf), note };
  },

  async histogram(cloud, count) {
    const { number, step, startOf } = cloud.bins("y", count ?? HISTOGRAM_BINS, count !== undefined);
    const rows = await cloud.rows(
      cloud.points.assign({ bin: number }).groupby(["group", "bin"]).agg({ value: "count" }),
    );
    return {
      x: { ...cloud.plan.y, step },
      y: { label: "count", scale: "number" },
      points: rows.map((row) => cloud.point(startOf(row.bin), Number(row.value), row)),
    };
  },

  async heatmap(cloud, count) {
    const { x, y, legend } = cloud.plan;
    const [across, up] = [
      cloud.bins("x", count ?? 100, count !== undefined),
      cloud.bins("y", count ?? 60, count !== undefined),
    ];
    const cells = cloud.points.assign({ across: across.number, up: up.number }).groupby(["across", "up"]);
    const rows = await cloud.rows(cells.agg({ value: legend === undefined ? "count" : "mean" }), MOST_CELLS, "cells");
    return {
      x: { ...x, step: across.step },
      y: { ...y, step: up.step },
      legend: legend ?? "count",
      points: rows.map((row) => ({ x: across.startOf(row.across), y: up.startOf(row.up), color: Number(row.value) })),
      note: legend !== undefined && rows.length < cloud.size ? `Means of ${formatCount(cloud.size)} values` : undefined,
    };
  },
};
