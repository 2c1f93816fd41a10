// Names from files, written as code that means just that name.
import type { ColumnSlot } from "./protocol.ts";

const IDENTIFIER = /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u;

/** The text as it must be written between two of these quotes. */
export function escapeIn(quote: string, text: string): string {
  const escaped = JSON.stringify(text).slice(1, -1);
  if (quote === '"') return escaped;
  const inner = escaped.replaceAll('\\"', '"').replaceAll(quote, `\\${quote}`);
  return quote === "`" ? inner.replaceAll("${", "\\${") : inner;
}

export function columnCode(name: string, form: ColumnSlot["form"]): string {
  if (form === "property") return IDENTIFIER.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`;
  if (form !== "key") return escapeIn(form, name);
  // Only in brackets is this key an ordinary one.
  if (name === "__proto__") return '["__proto__"]';
  return IDENTIFIER.test(name) ? name : JSON.stringify(name);
}
