import { join } from "node:path";
import { MINUTE_MS } from "../../base/duration.ts";
import { conflict } from "../../base/errors.ts";
import { capture } from "../../process/capture.ts";
import { runtimeSettings, userEnvironment } from "../../process/self.ts";
import type { WebAssets } from "./embedded.ts";

/** Every style sheet in these folders is used, and the later ones win. */
const STYLED_FOLDERS = ["styles", "ui", "shell", "pages"];

/** Makes the web UI's files from `src/web/`. */
export async function bundleWeb(): Promise<WebAssets> {
  const root = join(import.meta.dirname!, "../../..");
  const web = join(root, "src/web");
  const read = (path: string) => Deno.readTextFileSync(join(web, path));
  const script = (entry: string) => bundleScript(join(root, "deno.json"), join(web, entry));
  // One at a time: the first bundle installs esbuild, and two that do so at once can fail.
  const app = await script("main.tsx");
  const grammars = await script("pages/review/diff/languages.ts");
  return {
    "index.html": read("index.html"),
    "icon.svg": read("icon.svg"),
    "app.css": STYLED_FOLDERS.flatMap((folder) => sheetsIn(join(web, folder))).join("\n"),
    "app.js": app,
    "grammars.js": grammars,
  };
}

function sheetsIn(directory: string): string[] {
  const entries = [...Deno.readDirSync(directory)].sort((a, b) => a.name < b.name ? -1 : 1);
  return entries.flatMap(({ name, isDirectory }) => {
    if (isDirectory) return sheetsIn(join(directory, name));
    return name.endsWith(".css") ? [Deno.readTextFileSync(join(directory, name))] : [];
  });
}

async function bundleScript(config: string, entry: string): Promise<string> {
  const flags = ["--quiet", "--frozen-lockfile", "--platform=browser", "--minify"];
  const { stdout, stderr } = await capture(
    [Deno.execPath(), "bundle", ...flags, "--config", config, entry],
    {
      env: { ...userEnvironment(), ...runtimeSettings(), NO_COLOR: "1" },
      timeoutMs: 5 * MINUTE_MS,
    },
  );
  const decoder = new TextDecoder();
  if (stdout.length > 0) return decoder.decode(stdout);
  throw conflict(`cannot bundle the web UI: ${decoder.decode(stderr).trim() || "timed out"}`, {
    hint: "From source, the first bundle needs the npm registry.",
  });
}
