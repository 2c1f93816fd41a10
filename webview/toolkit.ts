// The only module that imports the toolkit, which is no longer maintained and may have to be replaced.
import { provideVSCodeDesignSystem, vsCodeButton } from "@vscode/webview-ui-toolkit";
import { toElement } from "./dom.ts";
import { markup } from "./markup.ts";

provideVSCodeDesignSystem().register(vsCodeButton());

/** @param icon An SVG path to stroke, in a square of 16. */
export function iconButton(label: string, icon: string, onClick: () => void): HTMLElement {
  const button = toElement(markup`
    <vscode-button appearance="icon" aria-label="${label}" title="${label}">
      <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d="${icon}"/></svg>
    </vscode-button>`);
  button.addEventListener("click", onClick);
  return button;
}
