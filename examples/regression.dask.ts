// %% [markdown]
// # A regression and a PCA on an array larger than memory
// Twelve sensors follow three hidden causes. Their readings take 1.2 GB, and the memory limit is 512 MiB.

// %%
import { compute, config, da, type NDArray, plot } from "dask-ts";

config.set({ "memory-limit": "512MiB" });

const rows = 12_500_000;
const sensors = 12;
const chunks = [100_000, -1];

const loadings = await da.random.normal({ size: [3, sensors], seed: 1 }).compute();
const causes = da.random.normal({ size: [rows, 3], chunks, seed: 2 });
const readings = da
  .matmul(causes, loadings)
  .add(da.random.normal({ scale: 0.5, size: [rows, sensors], chunks, seed: 3 }));
readings;

// %% [markdown]
// ## Regression
// `lstsq` passes over the rows once, and keeps only a small triangle of each part.

// %%
const trueSlopes = await da.linspace(-1, 1, { num: sensors }).compute();
const noise = da.random.normal({ scale: 20, size: rows, chunks: chunks[0], seed: 4 });
const outcome = da.dot(readings, trueSlopes).add(noise);

const [slopes, residuals] = await compute(da.linalg.lstsq(readings, outcome));
console.log("Standard deviation of the residuals:", Math.sqrt(Number(residuals.data[0]) / (rows - sensors)));

// %%
const pairs = Array.from(slopes.data as Float64Array, (fitted, sensor) => ({ fitted, true: trueSlopes.data[sensor] }));
await plot(pairs, { kind: "scatter", x: "true", y: "fitted", title: "Slopes" });

// %% [markdown]
// ## Principal components
// The means are computed first, so that no block has to be kept while they are. Three components stand out.

// %%
const centred = readings.sub(await readings.mean({ axis: 0 }).compute());
const [, singularValues, components] = da.linalg.svd(centred);
const variances = da.square(singularValues);
const pca = await compute({ shares: variances.div(variances.sum()), components });

await plot(pca.shares, { kind: "bar", title: "Explained variance", xLabel: "component", yLabel: "share" });

// %% [markdown]
// A slice costs only its own blocks. Here the first rows are seen along the two leading components.

// %%
const leading = da.fromArray(pca.components).get(":2");
const scores = (await da.matmul(centred.get(":2000"), leading.T).compute()) as NDArray;
const points = (scores.toList() as number[][]).map(([first, second]) => ({ first, second }));
await plot(points, { kind: "scatter", x: "first", y: "second", title: "Scores" });
