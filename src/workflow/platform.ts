import { HOST } from "../base/host.ts";
import type { Shell, Workflow } from "./model.ts";

export function supportsHost({ platforms }: Workflow, os: string): boolean {
  if (!platforms?.length) return true;
  return platforms.some((token) => token === os || (token === "posix" && os !== "windows"));
}

/** The shell of a command that names none. */
export const DEFAULT_SHELL: Shell = HOST.os === "windows" ? "pwsh" : "sh";
