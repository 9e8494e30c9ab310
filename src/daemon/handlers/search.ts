import { conflict } from "../../base/errors.ts";
import { projectIfGiven } from "../../engine/lookup.ts";
import { mayCall } from "../authority/principal.ts";
import type { Daemon } from "../daemon.ts";
import type { Handlers } from "../http/handlers.ts";

export function searchHandlers({ engine: { store }, drained }: Daemon) {
  return {
    async search({ query: { q, project_id, limit = 20 }, principal }) {
      await store.search.catchUp(drained);
      if (drained.aborted) throw conflict("the daemon is stopping");
      return store.search.find(q, {
        project_id: projectIfGiven(store, project_id)?.id,
        withChats: mayCall(principal, "chat_get"),
        limit,
      });
    },
  } satisfies Partial<Handlers>;
}
