// Random operations on an array of a given shape and type, each spelled for NumPy and for dask-ts.
import { da } from "dask-ts";
import { sizeOf } from "./arbitrary.ts";

const json = JSON.stringify;
const tuple = (list) => `tuple(${json(list)})`;

/** Turns a list of random numbers into choices. */
export function chooser(numbers) {
  let next = 0;
  const below = (count) => numbers[next++ % numbers.length] % count;
  const between = (low, high) => low + below(high - low + 1);
  const among = (list) => list[below(list.length)];
  const list = (length, make) => Array.from({ length }, make);
  const shuffled = (items) =>
    items
      .map((item) => [below(1000), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  return { below, between, among, list, shuffled };
}

function indexFor(length, pick) {
  const bound = () => (pick.below(3) === 0 ? "" : pick.between(-length - 1, length + 1));
  const slice = () => `${pick.below(2) ? ":" : `${bound()}:${bound()}`}:${pick.among([1, 1, -1, 2, -3, 20])}`;
  return length > 0 && pick.below(5) === 0 ? pick.between(-length, length - 1) : slice();
}

function getting(indices) {
  const spelled = indices.map((index) => (typeof index === "string" ? index : json(index)));
  return [`x[${spelled.join(", ")},]`, (x) => x.get(...indices)];
}

/** Each gives exact results, or nothing where it does not apply. */
export const EXACT_STEPS = [
  ({ shape }, pick) => getting(shape.map((length) => indexFor(length, pick)).toSpliced(pick.below(3), 0, null)),
  ({ shape }, pick) => shape.length > 0 && getting(["...", indexFor(shape.at(-1), pick)]),
  ({ shape }, pick) => {
    const count = pick.below(7);
    const listFor = (length) => pick.list(count, () => pick.between(-length, length - 1));
    const indices = shape.map((length) => (length > 0 && pick.below(2) ? listFor(length) : indexFor(length, pick)));
    return shape.length > 0 && getting(indices);
  },
  ({ shape }, pick) => shape[0] > 0 && getting([pick.list(shape[0], () => pick.below(2) === 0)]),
  ({ shape }) => shape.length > 0 && ["x[x > 0]", (x) => x.get(x.gt(0))],
  ({ shape }) => shape[0] > 0 && shape.length > 1 && ["x[:, x[0] > 0]", (x) => x.get(":", x.get(0).gt(0))],
  ({ shape }) => shape.length > 1 && ["x[(x > 1).any(-1)]", (x) => x.get(x.gt(1).any({ axis: -1 }))],
  ({ shape }) =>
    shape[0] > 1 && ["x[(x > 0).astype('int8')[..., :2]]", (x) => x.get(x.gt(0).astype("int8").get("...", ":2"))],
  ({ shape }, pick) => {
    const order = pick.shuffled([...shape.keys()]);
    return [`x.transpose(${json(order)})`, (x) => x.transpose(order)];
  },
  () => ["x.T", (x) => x.T],
  () => ["x.ravel()", (x) => x.ravel()],
  ({ shape }, pick) => {
    const lengths = pick.shuffled(shape.flatMap((length) => (length % 2 === 0 ? [2, length / 2] : [length])));
    return [`x.reshape(${json(lengths)})`, (x) => x.reshape(lengths)];
  },
  ({ shape }, pick) => {
    const chunks = shape.map((length) => pick.among([-1, null, pick.between(Math.ceil(length / 4) || 1, length + 1)]));
    return ["x", (x) => x.rechunk?.(chunks) ?? x];
  },
  ({ shape }) => [`np.broadcast_to(x, ${json([2, ...shape])})`, (x) => x.broadcastTo([2, ...shape])],
  () => ["np.maximum(x, np.flip(x))", (x) => da.maximum(x, da.flip(x))],
  () => ["x * x + 1", (x) => x.mul(x).add(1)],
  () => ["np.isin(x, [1, -2, 0.5])", (x) => x.isin([1, -2, 0.5])],
  ({ dtype }) => dtype !== "bool" && ["np.clip(x, 1, 3)", (x) => x.clip(1, 3)],
  () => ["np.unique(x)", (x) => da.unique(x)],
  ({ shape }) => shape.length > 0 && ["np.roll(x, 3)", (x) => da.roll(x, 3)],
  ({ shape }) => sizeOf(shape) > 0 && ["x.argmin()", (x) => x.argmin()],
  () => ["np.histogram(x, 4, (-2, 3))[0]", (x) => da.histogram(x, { bins: 4, range: [-2, 3] })[0]],
  () => ["np.bincount((x > 0).ravel() * 3)", (x) => da.bincount(x.gt(0).ravel().mul(3))],
  ({ shape }, pick) => {
    const mode = pick.among(sizeOf(shape) > 0 ? ["constant", "edge", "wrap", "symmetric", "reflect"] : ["constant"]);
    const widths = shape.map(() => [pick.below(3), pick.below(3)]);
    return shape.length > 0 && [`np.pad(x, ${json(widths)}, ${json(mode)})`, (x) => da.pad(x, widths, { mode })];
  },
  ...[
    (axis) => [`np.concatenate([x, x > 0, x], ${axis})`, (x) => da.concatenate([x, x.gt(0), x], { axis })],
    (axis) => [`np.stack([x, x], ${axis})`, (x) => da.stack([x, x], { axis })],
    (axis) => [`np.sort(x, ${axis})`, (x) => da.sort(x, { axis })],
    (axis) => [`np.roll(x, -5, ${axis})`, (x) => da.roll(x, -5, { axis })],
    (axis) => [`np.diff(x, 2, ${axis})`, (x) => da.diff(x, { n: 2, axis })],
    (axis) => [`x.cumsum(${axis})`, (x) => x.cumsum({ axis })],
    (axis) => [`np.nancumsum(x, ${axis})`, (x) => da.nancumsum(x, { axis })],
    (axis) => [`(x > -2).cumprod(${axis})`, (x) => x.gt(-2).cumprod({ axis })],
    (axis) => [`x.sum(${axis})`, (x) => x.sum({ axis })],
    (axis) => [`topk(x, 3, ${axis})`, (x) => x.topk(3, { axis })],
    (axis) => [
      `np.take(np.argsort(x, ${axis}, stable=True), range(min(2, x.shape[${axis}])), ${axis})`,
      (x) => x.argtopk(-2, { axis }),
    ],
    (axis, length) => length > 0 && [`x.argmax(${axis})`, (x) => x.argmax({ axis })],
    (axis, length) => length > 0 && [`np.nanmax(x, ${axis})`, (x) => da.nanmax(x, { axis })],
  ].map((step) => ({ shape }, pick) => {
    const axis = pick.between(-shape.length, Math.max(shape.length - 1, 0));
    return shape.length > 0 && step(axis, shape.at(axis));
  }),
];

/** These round, so no step that compares values may follow. */
export function lastStep({ shape, dtype }, pick) {
  const axis = [...shape.keys()].filter(() => pick.below(2) === 0);
  const options = { axis, keepdims: pick.below(2) === 0 };
  const spelled = `axis=${tuple(axis)}, keepdims=${options.keepdims}`;
  const name = pick.among(["mean", "std", "nansum", "nanmean", "nanvar", "median", "nanmedian", "quantile"]);
  const isOrdered = /median|quantile/.test(name);
  if (isOrdered && (sizeOf(shape) === 0 || axis.length === 0 || dtype === "bool")) return undefined;
  if (name !== "quantile") return [`np.${name}(x, ${spelled})`, (x) => da[name](x, options)];
  const q = [0.3, 1, 0, 0.5, 0.75].slice(pick.below(5));
  const type = dtype === "float32" ? dtype : "float64";
  return [`np.quantile(x.astype("f8"), ${json(q)}, ${spelled}).astype("${type}")`, (x) => x.quantile(q, options)];
}
