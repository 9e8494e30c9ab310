import { WEB, type WebAssets } from "./embedded.ts";

const MEDIA: Record<keyof WebAssets, string> = {
  "index.html": "text/html",
  "app.js": "text/javascript",
  "grammars.js": "text/javascript",
  "app.css": "text/css",
  "icon.svg": "image/svg+xml",
};

const POLICY = [
  "default-src 'none'",
  ...["script", "style", "img", "connect"].map((kind) => `${kind}-src 'self'`),
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  // With no policy allowed, no string can be turned into markup, even by a slip of ours.
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join("; ");

const HEADERS = {
  "content-security-policy": POLICY,
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "cache-control": "no-cache",
};

/** These hold no data, so they need no token. */
export function isPageRequest(method: string, path: string): boolean {
  return (method === "GET" || method === "HEAD") && /^\/ui(\/|$)/.test(path);
}

/** A file of the web UI. Any other path under `/ui/` is an address within the one page. */
export async function servePage(path: string): Promise<Response> {
  const asked = path.slice("/ui/".length);
  const name = Object.hasOwn(MEDIA, asked) ? asked as keyof WebAssets : "index.html";
  const headers = { ...HEADERS, "content-type": `${MEDIA[name]}; charset=utf-8` };
  return new Response((await webAssets())[name], { headers });
}

let assets: Promise<WebAssets> | undefined;

/** The embedded files or, from source, the ones bundled at the first request. */
function webAssets(): Promise<WebAssets> {
  const load = WEB.load ?? (async () => (await import("./bundle.ts")).bundleWeb());
  return assets ??= load().catch((error) => {
    assets = undefined;
    throw error;
  });
}
