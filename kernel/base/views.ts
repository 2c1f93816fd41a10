// Pictures as data. The kernel makes them; the editor's webviews and the terminal draw them.

/** Names a value that a view was made from, for as long as its kernel has it. No other kernel knows the name. */
export type Handle = string;

/** `null` is a missing value. */
export type Cell = string | null;

/** A computed frame or series, cut to what a person can read. Every cell is text already. */
export interface TableView {
  readonly kind: "table";
  readonly title?: string;
  readonly columns: readonly TableColumn[];
  readonly rows: readonly (readonly Cell[])[];
  readonly totalRows: number;
  readonly totalColumns: number;
  /** Whether it is our own account of something, whose columns need no summaries. */
  readonly isReport?: boolean;
  /** Where the rows that were cut can be asked for. */
  readonly handle?: Handle;
}

export interface TableColumn {
  readonly name: string;
  readonly type: string;
  readonly isIndex: boolean;
  readonly isNumeric: boolean;
}

/** Which rows of a table are wanted, and in what order. */
export interface RowChoice {
  readonly filter: string;
  readonly sort?: { readonly column: number; readonly isDescending: boolean };
  readonly start: number;
  readonly count: number;
  /** Whether long values are wanted uncut. */
  readonly isExact?: boolean;
}

export interface RowPage {
  readonly rows: TableView["rows"];
  /** How many rows pass the filter. */
  readonly matching: number;
}

/** What is known of a lazy collection without computing it. */
export interface SummaryView {
  readonly kind: "summary";
  readonly title: string;
  readonly facts: readonly (readonly [label: string, value: string])[];
  readonly columns?: readonly TableColumn[];
  /** Says that the chunks are far too small or large, and what to do. */
  readonly advice?: string;
  readonly grid?: ChunkGrid;
  /** The parts that can be previewed. */
  readonly blocks?: { readonly noun: "partition" | "block"; readonly count: number };
  readonly handle?: Handle;
}

/** Each axis of an array, with its chunks or, if they are many, an even choice of them. */
export type ChunkGrid = readonly {
  readonly length: number;
  readonly count: number;
  readonly chunks: readonly { readonly index: number; readonly start: number }[];
}[];

/** A place in the user's code. Lines count from 1. */
export interface Place {
  readonly cellId?: string;
  readonly file?: string;
  readonly line: number;
}

/** A task graph. A small one has a node for each task, a large one for each layer. */
export interface Graph {
  readonly level: "tasks" | "layers";
  readonly taskCount: number;
  readonly nodes: readonly GraphNode[];
  /** Positions in `nodes`, from the producer to its reader. */
  readonly edges: readonly (readonly [from: number, to: number])[];
  /** Says what was left out of a graph too large to draw. */
  readonly note?: string;
}

export interface GraphView extends Graph {
  readonly kind: "graph";
  readonly isOptimized: boolean;
  /** The same graph on the other side of optimization. */
  readonly counterpart?: Graph;
}

export interface GraphNode {
  readonly name: string;
  /** A task's block number, or a layer's task count. */
  readonly detail: string;
  /** Whether the node is data that exists already, and no task. */
  readonly isData: boolean;
  readonly isOutput: boolean;
  /** The place in the user's code that made it, in words. */
  readonly origin?: string;
  readonly place?: Place;
  /** For a layer: how many tasks it has, and the first of them, which show when it is opened. */
  readonly layer?: { readonly size: number; readonly tasks: readonly LayerTask[] };
}

export interface LayerTask {
  readonly detail: string;
  /** A position in `nodes` and one in that layer's `tasks`, or -1 for any of its later tasks. */
  readonly reads: readonly (readonly [node: number, task: number])[];
}

/** What ran when. Times are milliseconds since `start`, which counts from 1970. */
export interface TimelineView {
  readonly kind: "timeline";
  readonly start: number;
  readonly duration: number;
  readonly operations: readonly { readonly name: string; readonly count: number; readonly time: number }[];
  readonly lanes: readonly TimelineLane[];
  readonly gauges: readonly Gauge[];
}

/** One worker's bars in order of time, as columns. A bar is one task, or a run of very short ones. */
export interface TimelineLane {
  readonly worker: number;
  readonly starts: readonly number[];
  readonly ends: readonly number[];
  /** Positions in the timeline's `operations`. */
  readonly operations: readonly number[];
  /** The task's block number, or -1 for the only task of its layer. */
  readonly blocks: readonly number[];
  readonly counts: readonly number[];
}

export interface Gauge {
  readonly name: string;
  readonly unit: "percent" | "bytes";
  readonly times: readonly number[];
  readonly values: readonly number[];
}

export type PlotKind = "line" | "bar" | "scatter" | "histogram" | "heatmap";

/** Data that is reduced to what a picture can show. */
export interface PlotView {
  readonly kind: "plot";
  readonly mark: PlotKind;
  readonly title?: string;
  readonly x: PlotAxis;
  readonly y: PlotAxis;
  /** What the colours stand for. */
  readonly legend?: string;
  readonly points: readonly PlotPoint[];
  /** Says how the data was reduced. */
  readonly note?: string;
}

export interface PlotAxis {
  readonly label: string;
  /** Times are milliseconds since 1970. Rows are numbers that count downwards. */
  readonly scale: "number" | "time" | "category" | "rows";
  /** The width of a bin, if points stand for bins that start at them. */
  readonly step?: number;
}

export interface PlotPoint {
  readonly x: number | string;
  readonly y: number | string;
  /** The name of a series, or the value of a heat map's cell. */
  readonly color?: number | string;
}

export interface TextView {
  readonly kind: "text";
  readonly text: string;
}

export type Drawable = GraphView | TimelineView | PlotView;

export type View = TableView | SummaryView | Drawable | TextView;

export type TaskState = "waiting" | "running" | "done" | "failed";

/** The running computation, or else the last one. */
export interface Activity {
  readonly run: number;
  readonly state: Exclude<TaskState, "waiting">;
  readonly done: number;
  readonly total: number;
  /** Absent for a large run that ended unwatched. */
  readonly graph?: GraphView;
  /** For each of the graph's nodes, its state and the share of its tasks that are done. */
  readonly nodes: readonly (readonly [state: TaskState, share: number])[];
  /** Each worker's present task, or `null` if it is idle. */
  readonly workers: readonly { readonly worker: number; readonly task: string | null; readonly done: number }[];
  readonly timeline: TimelineView;
}

/** A worker of Dask, or a node of Ray. */
export interface ClusterWorker {
  readonly name: string;
  readonly threads: number;
  /** The bytes of the values that the engine holds in memory there, and how many it may. 0 is no limit. */
  readonly memory: number;
  readonly memoryLimit: number;
  readonly resources: Readonly<Record<string, number>>;
}

export interface ClusterStatus {
  readonly address: string;
  readonly state: "not connected" | "connecting" | "connected" | "connection lost";
  /** The address of the engine's own. */
  readonly dashboard: string | null;
  readonly workers: readonly ClusterWorker[];
}

export interface Variable {
  readonly name: string;
  /** Such as "DataFrame, 4 partitions". */
  readonly description: string;
  readonly handle: Handle;
  readonly isLazy: boolean;
  readonly isPersisted: boolean;
}

/** What the editor may ask a kernel. */
export interface Queries {
  describe: { args: { expression: string }; answer: SummaryView | null };
  columns: { args: { expression: string }; answer: readonly TableColumn[] };
  variables: { args: object; answer: readonly Variable[] };
  free: { args: { name: string }; answer: null };
  view: { args: { handle: Handle }; answer: View };
  graph: { args: { handle: Handle }; answer: GraphView };
  preview: { args: { handle: Handle; block: number }; answer: TableView };
  rows: { args: { handle: Handle } & RowChoice; answer: RowPage };
  openParquet: { args: { path: string }; answer: SummaryView };
  timeline: { args: { cellId: string }; answer: TimelineView | null };
  activity: { args: object; answer: Activity | null };
  cluster: { args: object; answer: ClusterStatus | null };
  startProfile: { args: object; answer: null };
  endProfile: { args: object; answer: TableView };
}

export type Ask = <Name extends keyof Queries>(
  name: Name,
  args: Queries[Name]["args"],
) => Promise<Queries[Name]["answer"]>;

/** Tells the editor that a cell ran tasks, so that it has a timeline. */
export interface Notice {
  readonly cellId: string;
  readonly taskCount: number;
}

/** What a view asks of the editor that shows it. */
export type ViewRequest =
  | { readonly type: "query"; readonly id: number; readonly name: keyof Queries; readonly args: object }
  | { readonly type: "reveal"; readonly place: Place }
  | { readonly type: "copy"; readonly text: string }
  | { readonly type: "save"; readonly name: string; readonly text: string };

export interface ViewReply {
  readonly id: number;
  readonly answer?: unknown;
  readonly error?: string;
}

/** A document of its own: a saved view, a report, or a panel of the editor. */
export interface Page {
  readonly title: string;
  readonly parts: readonly PagePart[];
}

export type PagePart =
  | View
  | { readonly kind: "code" | "markdown" | "error" | "heading"; readonly text: string }
  | { readonly kind: "dashboard" };

/** The MIME type of a cell output that holds a `View` as JSON. */
export const VIEW_MIME = "application/vnd.dask-ts.view+json";

/** The method by which a value offers its own view. */
export const VIEW = Symbol.for("dask-ts.view");

export interface Viewable {
  [VIEW](): View;
}

/** What `dist/export/page.cjs` offers. `readAsset` gives the text of a file in `dist/`. */
export interface PageExporter {
  toHtml(page: Page, readAsset: (name: string) => string): string;
}

/** What `dist/export/svg.cjs` offers. */
export interface SvgExporter {
  toSvg(view: Drawable): Promise<string>;
}
