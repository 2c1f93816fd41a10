import {
  randint,
  type RandintOptions,
  random as randomFloats,
  type RandomOptions,
  uniform,
  type UniformOptions,
} from "../../array/random.ts";
import { DaskArray, type Shaped } from "./dask-array.ts";

type Drawn<Options> = Shaped<Options extends { size: infer Size } ? Size : []>;

export const random = {
  /** Floats from 0 up to 1. */
  random: <const Options extends RandomOptions = object>(options?: Options): Drawn<Options> =>
    new DaskArray(randomFloats(options ?? {})),
  /** Floats from `low` up to `high`. */
  uniform: <const Options extends UniformOptions = object>(options?: Options): Drawn<Options> =>
    new DaskArray(uniform(options ?? {})),
  /** Integers from `low` up to but not including `high`. */
  randint: <const Options extends RandintOptions>(options: Options): Drawn<Options> => new DaskArray(randint(options)),
};
