// Pictures as data. The kernel makes them; the editor's webviews and the terminal draw them.

/** A computed frame or series, cut to what a person can read. Every cell is text already. */
export interface TableView {
  readonly kind: "table";
  readonly columns: readonly TableColumn[];
  /** `null` is a missing value. */
  readonly rows: readonly (readonly (string | null)[])[];
  readonly totalRows: number;
  readonly totalColumns: number;
}

export interface TableColumn {
  readonly name: string;
  readonly type: string;
  readonly isIndex: boolean;
  readonly isNumeric: boolean;
}

/** What is known of a lazy collection without computing it. */
export interface SummaryView {
  readonly kind: "summary";
  readonly title: string;
  readonly facts: readonly (readonly [label: string, value: string])[];
  readonly columns?: readonly TableColumn[];
}

/** A task graph. A small one has a node for each task, a large one for each layer. */
export interface GraphView {
  readonly kind: "graph";
  readonly level: "tasks" | "layers";
  readonly taskCount: number;
  readonly nodes: readonly GraphNode[];
  /** Positions in `nodes`, from the producer to its reader. */
  readonly edges: readonly (readonly [from: number, to: number])[];
  /** Says what was left out of a graph too large to draw. */
  readonly note?: string;
}

export interface GraphNode {
  readonly name: string;
  /** A task's block number, or a layer's task count. */
  readonly detail: string;
  /** Whether the node is data that exists already, and no task. */
  readonly isData: boolean;
  readonly isOutput: boolean;
  /** The place in the user's code that made it. */
  readonly origin?: string;
}

export interface TextView {
  readonly kind: "text";
  readonly text: string;
}

export type View = TableView | SummaryView | GraphView | TextView;

/** The MIME type of a cell output that holds a `View` as JSON. */
export const VIEW_MIME = "application/vnd.dask-ts.view+json";

/** The method by which a value offers its own view. */
export const VIEW = Symbol.for("dask-ts.view");

export interface Viewable {
  [VIEW](): View;
}

/** What `dist/export.cjs` offers: the views' drawing code, for files that stand alone. */
export interface Exporters {
  toSvg(view: GraphView): Promise<string>;
  toHtml(view: GraphView): Promise<string>;
}
