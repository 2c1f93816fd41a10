/** The build turns a style sheet into its text. */
declare module "*.css" {
  const text: string;
  export default text;
}

declare module "markdown-it" {
  export default class MarkdownIt {
    render(text: string): string;
  }
}

/** The build puts the bundle of `page.ts` here, and its SHA-256 in base 64. */
declare const PAGE_SCRIPT: string;
declare const PAGE_SCRIPT_HASH: string;
