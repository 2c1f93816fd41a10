import { delayed } from "dask-ts";

const step = 3;
const advance = (n) => n + step;
process.stdout.write(`${await delayed((n) => advance(n))(1).compute()}`);
