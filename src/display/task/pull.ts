import type { Pull } from "../../contract/github/github.ts";

export function pullState({ state, merged, draft }: Pull): string {
  if (merged) return "merged";
  return state === "open" && draft ? "draft" : state;
}

export function pullName({ repo, number }: { repo?: string; number?: number }): string {
  return `${repo}#${number}`;
}

export const UNSEEN_CHECKS = "The token may not read every check, so some may be missing here.";
