// Fetching a base, and telling which tasks wait for that.
import { after } from "../base/timer.ts";
import type { Branch } from "../git/refs.ts";
import { refreshBase } from "../git/remote/refresh.ts";
import type { Workspace } from "../store/workspaces.ts";
import { repoOf, type WorkspaceServices } from "./workspace.ts";

/** A shorter wait is not worth a word. */
export const NOTICEABLE_MS = 2_000;

/** By workspace, the remote that is keeping it waiting. */
const waiting = new Map<number, string>();

export function remoteAwaitedBy({ id }: Workspace): string | undefined {
  return waiting.get(id);
}

/** The commit of a base that new work builds on, fetched first if the settings say so. */
export async function freshBase(
  services: WorkspaceServices,
  workspace: Workspace,
  base: Branch,
  { fetch, signal }: { fetch: boolean; signal: AbortSignal },
) {
  const options = { fetch: fetch && services.config().fetch_base_branch, signal };
  const refreshed = () => {
    signal.throwIfAborted();
    return refreshBase(repoOf(services, workspace), base, options);
  };
  const remote = options.fetch && base.upstream?.remote;
  if (!remote) return await refreshed();
  using _timer = after(NOTICEABLE_MS, () => waiting.set(workspace.id, remote));
  return await services.repoLock.run(workspace.project_id, refreshed)
    .finally(() => waiting.delete(workspace.id));
}
