/** The files of the web UI, by name. */
export type WebAssets = Record<
  "index.html" | "app.js" | "grammars.js" | "app.css" | "icon.svg",
  string
>;

/** Filled in by the entry point that scripts/build/bundle.ts generates. */
export const WEB: { load?: () => Promise<WebAssets> } = {};
