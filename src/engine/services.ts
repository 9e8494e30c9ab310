import type { Registry } from "../registry/registry.ts";
import type { RunServices } from "../runs/execute.ts";

/** What a running task works with. */
export interface Services extends RunServices {
  registry: Registry;
}

/** The part of it that the daemon hands to the engine. */
export type Resources = Omit<
  Services,
  "live" | "quotas" | "mcp" | "temporaryFiles" | "repoLock" | "pods" | "trash"
>;
