// Square matrices are factored in panels of whole columns, so a pivot can come from any row while a task holds only two
// panels. Each step factors the first panel that is left, and takes it out of all the others.
import { bytesOf, copyBytes } from "../../base/bytes.ts";
import { MIB } from "../../base/sizes.ts";
import { Matrix } from "../../compute/linalg/matrix.ts";
import { matrixArena } from "../../compute/linalg/products.ts";
import { Triangles } from "../../compute/linalg/triangles.ts";
import { type Layer, type Read, taskLayer } from "../../graph/layer.ts";
import { defineOperation, type Operation } from "../../graph/operation.ts";
import type { Expr } from "../../plan/expr.ts";
import { formatShape } from "../../values/shape.ts";
import { Axis } from "../plan/axis.ts";
import { allocateBlock, SAME_BLOCK } from "../plan/block.ts";
import { ArrayExpr } from "../plan/expr.ts";
import { withChunks } from "../tiling/rechunk.ts";

const WIDEST = 256;
const MOST_VALUES = 3 * MIB;
/** Right-hand sides of few rows come in wider panels, of this many values. */
const FEWEST_VALUES = MIB / 4;

interface Panel {
  readonly values: Float64Array;
  readonly pivots?: readonly number[];
}

/** Takes the number of rows, and for each task the first column of the factored panel. */
type PanelOperation = Operation<number, number>;

/** An operation that changes the last panel that it reads. It returns the pivots, if it chooses any. */
function panelOperation(
  name: string,
  change: (triangles: Triangles, panels: Matrix[], start: number, pivots: readonly number[]) => number[] | undefined,
): PanelOperation {
  return defineOperation<number, number>(name, ({ params: rows, arg: start, inputs, workspace }) => {
    const given = (inputs as (Panel | Float64Array)[]).map((each): Panel =>
      each instanceof Float64Array ? { values: each } : each,
    );
    using arena = matrixArena();
    const triangles = new Triangles(arena);
    const panels = given.map(({ values }) => Matrix.of(arena, values, rows));
    const pivots = change(triangles, panels, start, given[0].pivots ?? []);
    const changed = panels[panels.length - 1].values;
    const values = allocateBlock("float64", [changed.length], workspace) as Float64Array;
    copyBytes(bytesOf(values), 0, changed);
    return pivots ? { values, pivots } : values;
  });
}

const FACTOR_LU = panelOperation("lu-factor", (triangles, [panel], start) => triangles.factorLu(panel, start));

const ELIMINATE = panelOperation("lu-eliminate", (triangles, [factored, target], start, pivots) => {
  pivots.forEach((row, at) => target.swapRows(start + at, row));
  triangles.eliminate(factored.sliceRows(start), target.sliceRows(start), "ones");
  return undefined;
});

const SUBSTITUTE = panelOperation("lu-substitute", (triangles, [factored, target], start) => {
  const end = start + factored.columns;
  triangles.eliminate(factored.sliceRows(0, end).reversed, target.sliceRows(0, end).upsideDown, "stored");
  return undefined;
});

/** Brings a panel up to date with one before it. `start` is here the first column of the panel that changes. */
const UPDATE_CHOLESKY = panelOperation("cholesky-update", (triangles, [factored, target], start) => {
  triangles.updateCholesky(factored.sliceRows(start), target.sliceRows(start));
  return undefined;
});

const FACTOR_CHOLESKY = panelOperation("cholesky-factor", (triangles, [panel], start) => {
  triangles.factorCholesky(panel.sliceRows(start));
  panel.sliceRows(0, start).values.fill(0);
  panel.sliceRows(start).clearAboveDiagonal();
  return undefined;
});

function inPanels(matrix: ArrayExpr, leastWidth = 1): ArrayExpr {
  const [rows, columns] = matrix.shape;
  const width = Math.max(leastWidth, Math.min(WIDEST, Math.floor(MOST_VALUES / rows)));
  return withChunks(matrix, [Axis.even(rows), Axis.even(columns, width)]);
}

/** Its result has the panels of its last input. */
abstract class Factorization extends ArrayExpr {
  constructor(readonly arrays: readonly ArrayExpr[]) {
    super(arrays, arrays[arrays.length - 1].chunks, "float64");
  }

  override describe(): string {
    return formatShape(this.shape);
  }

  override get token(): string {
    return "";
  }

  /** Factors each panel of the first input in turn, and gives the layer of each. */
  protected factorAll(
    panels: Layer,
    factor: PanelOperation,
    update: PanelOperation,
    startOfUpdate: "factored" | "own",
  ): Layer[] {
    const [{ length: rows }, columns] = this.arrays[0].chunks;
    const factored: Layer[] = [];
    for (let step = 0, left = panels; step < columns.count; step++) {
      const start = columns.start(step);
      const first = taskLayer({
        name: factor.name,
        size: 1,
        inputs: [left],
        reads: () => [{ input: 0, index: 0 }],
        operation: factor,
        params: rows,
        arg: () => start,
      });
      const startOf = (index: number): number => (startOfUpdate === "own" ? columns.start(step + 1 + index) : start);
      left = applyPanel(update, rows, first, left, 1, startOf);
      factored.push(first);
    }
    return factored;
  }
}

/** Applies a factored panel to each of the targets but the first `skipped`. */
function applyPanel(
  operation: PanelOperation,
  rows: number,
  factored: Layer,
  targets: Layer,
  skipped: number,
  startOf: (index: number) => number,
): Layer {
  return taskLayer({
    name: operation.name,
    size: targets.size - skipped,
    inputs: [factored, targets],
    reads: (index) => [
      { input: 0, index: 0 },
      { input: 1, index: index + skipped },
    ],
    operation,
    params: rows,
    arg: startOf,
  });
}

class Solve extends Factorization {
  readonly name = "solve";

  withInputs(inputs: readonly Expr[]): Solve {
    return new Solve(inputs as ArrayExpr[]);
  }

  lower([matrix, sides]: readonly Layer[]): Layer {
    const [{ length: rows }, columns] = this.arrays[0].chunks;
    const steps = [...this.factorAll(matrix, FACTOR_LU, ELIMINATE, "factored").entries()];
    const applying =
      (operation: PanelOperation) =>
      (targets: Layer, [step, factored]: [number, Layer]) =>
        applyPanel(operation, rows, factored, targets, 0, () => columns.start(step));
    return steps.reduceRight(applying(SUBSTITUTE), steps.reduce(applying(ELIMINATE), sides));
  }
}

class Cholesky extends Factorization {
  readonly name = "cholesky";

  withInputs(inputs: readonly Expr[]): Cholesky {
    return new Cholesky(inputs as ArrayExpr[]);
  }

  lower([matrix]: readonly Layer[]): Layer {
    const inputs = this.factorAll(matrix, FACTOR_CHOLESKY, UPDATE_CHOLESKY, "own");
    const reads = (input: number): Read[] => [{ input, index: 0 }];
    return taskLayer({ name: this.name, size: inputs.length, inputs, reads, operation: SAME_BLOCK, params: undefined });
  }
}

/** Both are float64 matrices that are not empty. */
export function solveInPanels(matrix: ArrayExpr, sides: ArrayExpr): ArrayExpr {
  return new Solve([inPanels(matrix), inPanels(sides, Math.ceil(FEWEST_VALUES / matrix.shape[0]))]);
}

/** Reads the lower triangle of a float64 matrix that is not empty. */
export function choleskyInPanels(matrix: ArrayExpr): ArrayExpr {
  return new Cholesky([inPanels(matrix)]);
}
