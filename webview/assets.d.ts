/** The build turns a style sheet into its text. */
declare module "*.css" {
  const text: string;
  export default text;
}

/** The build puts the bundle of `page.ts` here. */
declare const PAGE_SCRIPT: string;
