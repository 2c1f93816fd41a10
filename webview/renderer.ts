// The notebook renderer: views as the outputs of cells.
import type { ActivationFunction } from "vscode-notebook-renderer";
import type { View } from "../kernel/base/views.ts";
import { layOutOnWorker } from "./graph/layout-worker.ts";
import { show } from "./show.ts";

export const activate: ActivationFunction = () => {
  const layOut = layOutOnWorker(new URL("elk-worker.js", import.meta.url));
  return { renderOutputItem: (item, element) => show(element, item.json() as View, layOut) };
};
