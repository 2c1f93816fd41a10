// The one way that views write HTML and SVG. Whatever is put into a template stays text, unless it is `Markup` itself.

export class Markup {
  constructor(readonly source: string) {}
}

type Part = Markup | string | number | false | undefined | readonly Part[];

export function markup(fixed: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(fixed.reduce((source, text, i) => source + sourceOf(parts[i - 1]) + text));
}

function sourceOf(part: Part): string {
  if (part === undefined || part === false) return "";
  if (part instanceof Markup) return part.source;
  if (typeof part === "object") return part.map(sourceOf).join("");
  return (
    String(part)
      .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
      // XML has no way to write these, and one of them would make a whole SVG file unreadable.
      .replace(/[^\P{Cc}\t\n\r]|[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
  );
}

/** Anything but the address of a web page stays text. */
export function linkTo(address: string, text: string): Markup {
  if (!/^https?:\/\//.test(address)) return markup`${address}`;
  return markup`<a href="${address}" target="_blank" rel="noreferrer">${text}</a>`;
}
