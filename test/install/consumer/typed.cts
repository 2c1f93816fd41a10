import { delayed } from "dask-ts";

export const text: Promise<string> = delayed((n: number) => `${n}`)(1).compute();
