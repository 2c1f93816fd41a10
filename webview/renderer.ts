// The notebook renderer: views as the outputs of cells.
import type { ActivationFunction } from "vscode-notebook-renderer";
import type { View } from "../kernel/base/views.ts";
import { layOutOnWorker } from "./graph/layout-worker.ts";
import { browserHost, editorHost } from "./host.ts";
import { styled, viewElement } from "./show.ts";

export const activate: ActivationFunction = (context) => {
  const layOut = layOutOnWorker(fetchLayoutScript);
  const host = context.postMessage
    ? editorHost(
        layOut,
        (request) => context.postMessage?.(request),
        (receive) => context.onDidReceiveMessage?.(receive),
      )
    : browserHost(layOut);
  return {
    renderOutputItem: (item, element) => element.replaceChildren(styled(viewElement(item.json() as View, host))),
  };
};

async function fetchLayoutScript(): Promise<Blob> {
  const response = await fetch(new URL("elk-worker.js", import.meta.url));
  if (!response.ok) throw new Error(`The layout engine could not be loaded (${response.status}).`);
  return response.blob();
}
