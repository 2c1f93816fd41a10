import { defineOperation } from "../../../graph/operation.ts";
import { Stream } from "../../../graph/stream.ts";
import type { FileBatch } from "../../frame-reader.ts";
import type { Block } from "../fields/blocks.ts";
import type { PassParams } from "./pass.ts";
import { scanBlocks } from "./scan.ts";
import { surveyBlocks } from "./survey.ts";

export const readJson = defineOperation<PassParams, readonly Block[]>("read-json", ({ params, arg }) => {
  return new Stream<FileBatch>((sink) => scanBlocks(params, arg, sink));
});

export const surveyJson = defineOperation<PassParams, readonly Block[]>("survey-json", ({ params, arg }) => {
  return surveyBlocks(params, arg);
});
