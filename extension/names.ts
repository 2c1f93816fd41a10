// The names that package.json contributes.

export const NOTEBOOK_TYPE = "dask-ts";
export const CELL_LANGUAGE = "dask-ts";
export const FILE_ENDING = ".dask.ts";
export const SETTINGS = "dask-ts";

export const COMMANDS = {
  newNotebook: "dask-ts.newNotebook",
  openTour: "dask-ts.openTour",
  reopenAsText: "dask-ts.reopenAsText",
  openAsNotebook: "dask-ts.openAsNotebook",
  restartKernel: "dask-ts.restartKernel",
} as const;
