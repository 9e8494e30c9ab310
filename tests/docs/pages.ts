import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../kit/program.ts";

/** The Markdown files in a folder and below it, as paths from the top of the repository. */
export function pagesIn(folder) {
  return readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `${folder}/${name.replaceAll("\\", "/")}`).sort();
}

export const DOCS = pagesIn("docs");

export const read = (page) => Deno.readTextFileSync(join(ROOT, page));
