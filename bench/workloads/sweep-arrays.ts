// Every array operation, as dask-ts runs it. `sweep-arrays.py` has the same ones, by the same names, and writes the inputs.
// A view costs Dask nothing until it is read, so both sides add 1 to it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compute, da, type DaskArray, type NDArray, persist } from "dask-ts";
import type { OpenSuite, Suite } from "../harness/sweep.ts";

type Numbers = DaskArray<NDArray<number>>;
type Operations = Suite["operations"];

const WIDTH = 200;
const EDGES = [-4, -2, -1, -0.5, -0.1, 0, 0.2, 0.7, 1.5, 3];

const ANYWHERE =
  "negative abs sign square reciprocal cbrt exp exp2 expm1 sin cos tan arctan sinh cosh tanh arcsinh degrees floor rint isnan isfinite signbit";
const ON_FRACTIONS = "sqrt log log2 log10 log1p arcsin arccos arctanh";
const OF_TWO = "add multiply divide floorDivide mod maximum fmax hypot arctan2 copysign logaddexp less";
const ALONG_AXES = "sum prod min mean std argmax cumsum cumprod nansum nanmax nanmean nanstd nanargmin nancumsum";
const IN_LANES = "median nanmedian";

/** The functions of `da` that have these names, each called with the arguments. */
function calls(names: string, suffix: string, ...args: unknown[]): Operations {
  const functions = da as unknown as Record<string, (...given: unknown[]) => unknown>;
  return Object.fromEntries(names.split(" ").map((name) => [name + suffix, () => functions[name](...args)]));
}

async function digest(result: unknown, name: string): Promise<number[]> {
  if (/random|float32/.test(name)) return [];
  const values = (result as Numbers).astype("float64").ravel();
  const { size } = await values.computeChunkSizes();
  return [size, ...(await compute([da.nansum(values), da.nansum(values.get("::3"))]))];
}

export const open: OpenSuite = async (size, folder) => {
  const read = (name: string): Float64Array =>
    new Float64Array(new Uint8Array(readFileSync(join(folder, name))).buffer);
  const [values, fractions] = [read("normal"), read("uniform")];
  const [chunks, length, side] = [Math.ceil(size / 4), size / WIDTH, 2 * Math.floor(Math.sqrt(size) / 2)];
  const shaped = (shape: number[], cut: number[]): Numbers =>
    da.fromArray(
      values.subarray(
        0,
        shape.reduce((a, b) => a * b),
      ),
      { shape, chunks: cut },
    );
  const tall = (...rest: number[]): Numbers => {
    const count = size / rest.reduce((a, b) => a * b);
    return shaped([count, ...rest], [Math.ceil(count / 4), ...rest]);
  };
  const [x, u, m, narrow, cube, s] = await persist([
    da.fromArray(values, { chunks }),
    da.fromArray(fractions, { chunks }),
    tall(WIDTH),
    tall(4),
    tall(10, 20),
    shaped([side, side], [side / 2, side / 2]),
  ]);
  const [x32, abs32, s32, k, i, above, gaps, definite] = (await persist([
    ...[x, u, s].map((array) => array.astype("float32")),
    u.mul(1000).astype("int64"),
    x.mul(1e8).astype("int32"),
    u.add(1),
    da.where(m.gt(2), NaN, m),
    s.add(s.T).add(da.eye(side).mul(4 * side)),
  ])) as Numbers[];
  const mask = await x.gt(0).persist();
  const below = (limit: number, count: number): Int32Array =>
    Int32Array.from(fractions.subarray(0, count), (fraction) => fraction * limit);
  const [places, rows, columns, picks] = [
    below(size, size / 10),
    below(length, length),
    below(WIDTH, 50),
    below(1e4, 1000),
  ];
  const some = values.slice(0, 1000);
  const sumOf = (block: NDArray<number>, options: object): number => block.sum(options);
  const operations: Operations = {
    ...calls(ANYWHERE, "", x),
    ...calls(ANYWHERE, " float32", x32),
    ...calls(ON_FRACTIONS, "", u),
    ...calls(ON_FRACTIONS, " float32", abs32),
    ...calls("arccosh", "", above),
    ...calls(OF_TWO, "", x, u),
    ...calls(OF_TWO, " float32", x32, abs32),
    ...calls(ALONG_AXES, " flat", x, { axis: 0 }),
    ...calls(`${ALONG_AXES} ${IN_LANES}`, " axis 0", m, { axis: 0 }),
    ...calls(`${ALONG_AXES} ${IN_LANES}`, " axis 1", m, { axis: 1 }),
    ...calls("nanmean nanmedian", " with gaps", gaps, { axis: 0 }),
    fromArray: () => da.fromArray(values, { chunks }),
    arange: () => da.arange(size, { chunks }),
    linspace: () => da.linspace(0, 1, { num: size, chunks }),
    full: () => da.full(size, 1.5, { chunks }).add(1),
    eye: () => da.eye(side).add(1),
    "random uniform": () => da.random.uniform({ size, chunks }),
    "random normal": () => da.random.normal({ size, chunks }),
    "random exponential": () => da.random.exponential({ size, chunks }),
    "random poisson": () => da.random.poisson({ lam: 7, size, chunks }),
    "random binomial": () => da.random.binomial({ n: 40, p: 0.3, size, chunks }),
    "random randint": () => da.random.randint({ high: 1e9, size, chunks }),
    "random choice": () => da.random.choice(1000, { size, chunks }),
    "random permutation": () => da.random.permutation(x),
    power: () => u.pow(x),
    "power 3": () => x.pow(3),
    "power int": () => k.pow(3),
    "power float32": () => abs32.pow(x32),
    "add int32": () => i.add(i),
    "mul int64": () => k.mul(k),
    "floordiv int": () => k.floordiv(7),
    "mod int32": () => i.mod(7),
    leftShift: () => da.leftShift(i, 3),
    rightShift: () => da.rightShift(k, 3),
    and: () => mask.and(mask.not()),
    where: () => da.where(mask, x, u),
    clip: () => x.clip(-1, 1),
    "round 2": () => x.round({ decimals: 2 }),
    "astype float32": () => x.astype("float32"),
    "astype int32": () => x.astype("int32"),
    "astype int to float32": () => i.astype("float32"),
    "astype bool to int32": () => mask.astype("int32"),
    "isin few": () => k.isin([3, 50, 700]),
    "isin many": () => k.isin(picks),
    "isin floats": () => x.isin(some),
    "broadcast row": () => m.sub(m.get(0)),
    "broadcast column": () => m.sub(m.get(":", ":1")),
    "broadcast narrow": () => narrow.sub(narrow.get(":", ":1")),
    map: () => x.map((value) => value * value + 1),
    mapBlocks: () => x.mapBlocks((block) => block.mul(block).add(1)),
    mapOverlap: () => s.mapOverlap((block) => block.add(1), { depth: 2, boundary: "reflect" }),
    reduction: () => da.reduction(x, sumOf, sumOf),
    slice: () => x.get("5:-5").add(1),
    "slice step": () => x.get("::3").add(1),
    "slice columns": () => m.get(":", "3:20").add(1),
    "slice column": () => m.get(":", 3).add(1),
    take: () => x.get(places),
    "take rows": () => m.get(rows),
    "take columns": () => m.get(":", columns),
    "take points": () =>
      m.get(
        rows,
        rows.map((row) => row % WIDTH),
      ),
    mask: () => x.get(mask),
    "mask matrix": () => m.get(m.gt(1)),
    "mask rows": () => m.get(m.get(":", 0).gt(0)),
    transpose: () => s.T.add(s),
    "transpose float32": () => s32.T.add(s32),
    "transpose tall": () => m.T.add(1),
    "transpose cube": () => cube.transpose([2, 0, 1]).add(1),
    reshape: () => m.reshape([-1, 8, 25]).add(1),
    ravel: () => s.ravel().add(1),
    broadcastTo: () => m.get(0).broadcastTo(m.shape).add(1),
    rechunk: () => m.rechunk([-1, 20]),
    "rechunk narrow": () => narrow.rechunk([-1, 1]),
    concatenate: () => da.concatenate([x, u]).add(1),
    stack: () => da.stack([x, u], { axis: 1 }).add(1),
    flip: () => da.flip(x).add(1),
    roll: () => da.roll(x, 1000).add(1),
    pad: () => da.pad(s, 3, { mode: "edge" }).add(1),
    diff: () => da.diff(x),
    "sum int32": () => i.sum(),
    "sum bool": () => mask.sum(),
    "sum float32": () => abs32.sum(),
    "max int64": () => k.max(),
    "max float32": () => x32.max(),
    "std float32": () => x32.std(),
    any: () => mask.any(),
    all: () => mask.all(),
    "cumsum int": () => k.cumsum(),
    "sum narrow": () => narrow.sum({ axis: 1 }),
    "sum cube": () => cube.sum({ axis: 1 }),
    median: () => x.median(),
    quantile: () => x.quantile([0.1, 0.5, 0.9]),
    topk: () => x.topk(10),
    "topk 1000": () => x.topk(1000),
    argtopk: () => x.argtopk(10),
    "topk rows": () => m.topk(5, { axis: 1 }),
    "topk columns": () => m.topk(5, { axis: 0 }),
    sort: () => da.sort(x),
    "sort rows": () => da.sort(m),
    "sort int32": () => da.sort(i),
    unique: () => da.unique(x),
    "unique int": () => da.unique(k),
    bincount: () => da.bincount(k),
    "bincount weights": () => da.bincount(k, { weights: u }),
    histogram: () => da.histogram(x, { bins: 50, range: [-3, 3] })[0],
    "histogram edges": () => da.histogram(x, { bins: EDGES })[0],
    cov: () => da.cov(m, { rowvar: false }),
    corrcoef: () => da.corrcoef(x, u),
    dot: () => x.dot(u),
    outer: () => da.outer(s.get(0), s.get(1)),
    "matmul vector": () => s.matmul(s.get(0)),
    "vector matmul": () => s.get(0).matmul(s),
    norm: () => da.linalg.norm(x),
    "dense matmul": () => s.matmul(s),
    "dense matmul float32": () => s32.matmul(s32),
    "dense tensordot": () => da.tensordot(m, m, { axes: [0, 0] }),
    "dense qr": () => da.linalg.qr(m)[1].abs(),
    "dense svd": () => da.linalg.svd(m)[1],
    "dense lstsq": () => da.linalg.lstsq(m, u.get(`:${length}`))[0],
    "dense cholesky": () => da.linalg.cholesky(definite),
    "dense solve": () => da.linalg.solve(definite, s.get(0)),
    "dense inv": () => da.linalg.inv(definite),
    skew: () => da.stats.skew(x),
    kurtosis: () => da.stats.kurtosis(x),
    moment: () => da.stats.moment(x, 5),
    ttestInd: () => da.stats.ttestInd(x, u).statistic,
    ttest1samp: () => da.stats.ttest1samp(x, 0.1).statistic,
    ttestRel: () => da.stats.ttestRel(x, u).statistic,
    chisquare: () => da.stats.chisquare(u).statistic,
    powerDivergence: () => da.stats.powerDivergence(u, { lambda: 0 }).statistic,
    fOneway: () => da.stats.fOneway(x, u).statistic,
    skewtest: () => da.stats.skewtest(x).statistic,
    kurtosistest: () => da.stats.kurtosistest(x).statistic,
    normaltest: () => da.stats.normaltest(x).statistic,
  };
  return { operations, digest };
};
