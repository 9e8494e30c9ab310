import type { Repo } from "./git.ts";

/**
 * Settings that let a commit of ours succeed for a user who has told git no name or address.
 * They fill only what is missing, and git prefers `GIT_AUTHOR_NAME` and its kin to them.
 */
export async function fallbackIdentity(repo: Repo): Promise<Record<string, string>> {
  const configured = await repo.ask(["config", "--get-regexp", "^user\\.(name|email)$"]) ?? "";
  const hasName = /^user\.name ./m.test(configured);
  const hasEmail = /^user\.email ./m.test(configured) || !!repo.git.env(repo.path).EMAIL;
  return {
    ...(!hasName && { "user.name": "vincent" }),
    ...(!hasEmail && { "user.email": "vincent@localhost" }),
  };
}
