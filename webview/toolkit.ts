// The only module that imports the toolkit, which is no longer maintained and may have to be replaced.
import { provideVSCodeDesignSystem, vsCodeButton } from "@vscode/webview-ui-toolkit";
import { toElement } from "./dom.ts";
import { markup } from "./markup.ts";

provideVSCodeDesignSystem().register(vsCodeButton());

/** SVG paths to stroke, in a square of 16. */
const ICONS = {
  minus: "M3 8h10",
  plus: "M3 8h10M8 3v10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  save: "M8 2v8M4.5 7L8 10.5L11.5 7M2.5 11v2.5h11V11",
  copy: "M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1",
  previous: "M10 3.5L5.5 8L10 12.5",
  next: "M6 3.5L10.5 8L6 12.5",
};

export function iconButton(label: string, icon: keyof typeof ICONS, onClick: () => void): HTMLElement {
  const button = toElement(markup`
    <vscode-button appearance="icon" aria-label="${label}" title="${label}">
      <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>
    </vscode-button>`);
  button.addEventListener("click", onClick);
  return button;
}

export interface Zoomable {
  readonly zoomIn: () => void;
  readonly zoomOut: () => void;
  readonly fit: () => void;
}

export function zoomButtons({ zoomIn, zoomOut, fit }: Zoomable): HTMLElement[] {
  return [
    iconButton("Zoom out (-)", "minus", zoomOut),
    iconButton("Zoom in (+)", "plus", zoomIn),
    iconButton("Fit (0)", "fit", fit),
  ];
}

export function zoomKeys({ zoomIn, zoomOut, fit }: Zoomable): Record<string, () => void> {
  return { "+": zoomIn, "=": zoomIn, "-": zoomOut, "0": fit };
}
