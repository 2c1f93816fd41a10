const { delayed } = require("dask-ts");

const step = 3;
const advance = (n) => n + step;
delayed((n) => advance(n))(1)
  .compute()
  .then((n) => process.stdout.write(`${n}`));
