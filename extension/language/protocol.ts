// What the extension asks of the thread that runs TypeScript's language service.

/** The code cells of a notebook, in order. */
export interface NotebookText {
  readonly id: string;
  /** Imports and data paths are resolved from here. */
  readonly folder: string;
  readonly cells: readonly { readonly id: string; readonly text: string }[];
}

/** A cell, and an offset in its text. */
export interface Cursor {
  readonly cell: string;
  readonly offset: number;
}

export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Edit extends Span {
  readonly text: string;
}

export type CellSpan = Span & { readonly cell: string };

/** Lines and columns count from 0. */
export type Place = CellSpan | { readonly file: string; readonly line: number; readonly column: number };

export interface Completion {
  readonly name: string;
  /** One of TypeScript's `ScriptElementKind`s. */
  readonly kind: string;
  readonly sortText: string;
  readonly insertText?: string;
  readonly span?: Span;
}

/** A place where a column's name belongs. */
export interface ColumnSlot {
  /** Expressions for the frame, the most exact first. */
  readonly frames: readonly string[];
  readonly span: Span;
  /** A string, with its quote, or the key of an object, or the property of a row, from its dot on. */
  readonly form: '"' | "'" | "`" | "key" | "property";
}

export interface Documented {
  readonly code: string;
  /** Markdown. */
  readonly documentation: string;
}

export interface Signatures {
  readonly signatures: readonly (Documented & { readonly parameters: readonly Documented[] })[];
  readonly activeSignature: number;
  readonly activeParameter: number;
}

export interface Problem extends Span {
  readonly message: string;
  /** TypeScript's, if the problem is one that it reports. */
  readonly code?: number;
}

export interface Requests {
  completions: { args: { trigger?: string }; answer: readonly Completion[] };
  completionDetails: { args: { name: string }; answer: Documented | undefined };
  columnSlot: { args: object; answer: ColumnSlot | undefined };
  /** The expression that a hover asks the kernel about, as JavaScript. */
  expression: { args: object; answer: (Span & { readonly code: string }) | undefined };
  typeInfo: { args: object; answer: (Span & Documented) | undefined };
  signatures: { args: object; answer: Signatures | undefined };
  problems: { args: object; answer: readonly Problem[] };
  definitions: { args: object; answer: readonly Place[] };
  references: { args: object; answer: readonly Place[] };
  /** Throws if the name cannot be renamed. */
  renameSpan: { args: object; answer: Span };
  rename: { args: { name: string }; answer: readonly (Edit & CellSpan)[] };
  format: { args: { tabSize: number; insertSpaces: boolean }; answer: readonly Edit[] };
}

export type ToService =
  | { id: number; name: keyof Requests; notebook: NotebookText; cursor: Cursor; args: object }
  | { closed: NotebookText["id"] };

export interface FromService {
  readonly id: number;
  readonly answer?: unknown;
  readonly error?: string;
}
