// The array workloads and their variants. `arrays.py` has the same ones, by the same names.
import { da, type DaskArray, persist } from "dask-ts";
import type { Workload } from "./groups.ts";

interface Variant {
  readonly dtype: "float32" | "float64";
  /** Whether each matrix is reduced along its other axis. */
  readonly isTurned: boolean;
  /** How many times smaller than by default the chunks are. */
  readonly division: number;
}

type Prepare = (scale: number, variant: Variant) => Promise<() => DaskArray<unknown>> | (() => DaskArray<unknown>);

const USUAL: Variant = { dtype: "float64", isTurned: false, division: 1 };
const FLOAT32: Variant = { ...USUAL, dtype: "float32" };
const TURNED: Variant = { ...USUAL, isTurned: true };
const SMALL: Variant = { ...USUAL, division: 100 };

const DEFAULT_CHUNK_BYTES = 2 ** 27;

function made({ dtype, division }: Variant): { dtype: Variant["dtype"]; chunks: string } {
  return { dtype, chunks: `${Math.floor(DEFAULT_CHUNK_BYTES / division)}B` };
}

const ALONG_AXES: Record<string, Prepare> = {
  "uniform max": (scale, variant) => () =>
    da.random
      .uniform({ size: [Math.round(3e6 * scale), 100], ...made(variant) })
      .max({ axis: variant.isTurned ? 1 : 0 })
      .max(),
  transposed: async (scale, variant) => {
    const side = Math.round(6000 * Math.sqrt(scale));
    const s = await da.random.uniform({ size: [side, side], ...made(variant) }).persist();
    return () =>
      s
        .mul(s.T)
        .sum({ axis: variant.isTurned ? 0 : 1 })
        .max();
  },
  standardize: async (scale, variant) => {
    const x = await da.random.uniform({ size: [Math.round(2e5 * scale), 200], ...made(variant) }).persist();
    const along = { axis: variant.isTurned ? 1 : 0, keepdims: true };
    return () => x.sub(x.mean(along)).div(x.std(along)).max();
  },
};

const FLAT: Record<string, Prepare> = {
  "randint mean": (scale, variant) => () => {
    const dtype = variant.dtype === "float32" ? "int32" : "int64";
    const x = da.random.randint({ low: 0, high: 100, size: Math.round(5e8 * scale), ...made(variant), dtype });
    return x.add(1).add(2).add(3).mean();
  },
  "exp mean": (scale, variant) => () =>
    da
      .exp(
        da
          .linspace(0, 1, { num: Math.round(1e8 * scale), ...made(variant) })
          .pow(2)
          .neg(),
      )
      .mean(),
  "persisted sum": async (scale, variant) => {
    const size = Math.round(4e7 * scale);
    const [a, b, c, d] = await persist([1, 2, 3, 4].map((seed) => da.random.uniform({ size, seed, ...made(variant) })));
    return () => a.add(b).add(c.mul(d)).sum();
  },
};

const MATRIX: Record<string, Prepare> = {
  product: async (scale, variant) => {
    const side = Math.round(3000 * Math.cbrt(scale));
    const [a, b] = await persist(
      [1, 2].map((seed) => da.random.uniform({ size: [side, side], seed, ...made(variant) })),
    );
    return () => da.matmul(variant.isTurned ? a.T : a, b).mean();
  },
};

function group(preparations: Record<string, Prepare>, variant: Variant): Record<string, Workload> {
  const workload =
    (prepare: Prepare): Workload =>
    async ({ scale }) => {
      const build = await prepare(scale, variant);
      return () => build().compute() as Promise<number>;
    };
  return Object.fromEntries(Object.entries(preparations).map(([name, prepare]) => [name, workload(prepare)]));
}

export const ARRAY_GROUPS = {
  arrays: group({ ...ALONG_AXES, ...FLAT }, USUAL),
  "arrays-float32": group({ ...ALONG_AXES, ...FLAT }, FLOAT32),
  "arrays-turned": group(ALONG_AXES, TURNED),
  "arrays-small": group({ ...ALONG_AXES, ...FLAT }, SMALL),
  matrix: group(MATRIX, USUAL),
  "matrix-float32": group(MATRIX, FLOAT32),
  "matrix-turned": group(MATRIX, TURNED),
  "matrix-small": group(MATRIX, SMALL),
};
