/** Lazy collections have this property, set to true on their prototype. They cannot travel inside a value. */
export const LAZY = Symbol.for("dask-ts.lazy");
