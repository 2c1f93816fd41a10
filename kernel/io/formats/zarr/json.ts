// JSON as Python has it: with NaN and the infinities, and with integers that a double cannot hold.

const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|-?Infinity|-?\d[\d.eE+-]*/g;

export function parseJson(text: string): unknown {
  const mark = crypto.randomUUID();
  const marked = text.replace(TOKENS, (token) => {
    const isSpecial =
      /^(NaN|-?Infinity)$/.test(token) || (/^-?\d{16,20}$/.test(token) && !Number.isSafeInteger(+token));
    return isSpecial ? `"${mark}${token}"` : token;
  });
  return JSON.parse(marked, (_, value: unknown) => {
    if (typeof value !== "string" || !value.startsWith(mark)) return value;
    const token = value.slice(mark.length);
    return /\d/.test(token) ? BigInt(token) : Number(token);
  });
}

export function formatJson(document: object): string {
  const mark = crypto.randomUUID();
  const replacer = (_: string, value: unknown): unknown => {
    if (ArrayBuffer.isView(value)) return Array.from(value as Uint8Array);
    const isSpecial = typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value));
    return isSpecial ? `${mark}${value}` : value;
  };
  return JSON.stringify(document, replacer, 2).replace(new RegExp(`"${mark}([^"]*)"`, "g"), "$1");
}

export type JsonObject = Readonly<Record<string, unknown>>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
