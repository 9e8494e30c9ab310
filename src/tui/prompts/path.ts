import { resolve } from "node:path";
import { expandHome } from "../../config/dirs.ts";
import type { Questions } from "./questions.ts";

/** An absolute path. No shell has seen the answer, so `~` is expanded here. */
export async function askPath(ask: Questions, label: string, initial?: string): Promise<string> {
  const text = await ask.text({ label, field: "path", initial, required: true });
  return resolve(expandHome(text.trim()));
}
