import source from "../../embedded/starter.yaml" with { type: "text" };
import { invalid } from "../base/errors.ts";
import type { Written } from "../contract/workflows.ts";
import type { ProjectRef, Registry } from "../registry/registry.ts";
import { applyOps, setText } from "../yaml/edit/apply.ts";
import {
  bytesOf,
  newFilePath,
  requireEntry,
  scopeEntries,
  writeNewFile,
  written,
} from "./files.ts";

interface CreateRequest {
  scope: "global" | "project";
  name: string;
  project?: ProjectRef;
  /** A workflow to copy. The copy keeps its `name:`, and so hides it. */
  from?: string;
  fromProject?: ProjectRef;
}

export function createWorkflow(
  registry: Registry,
  globalDir: string,
  { scope, name, project, from, fromProject }: CreateRequest,
): Written {
  if (scope === "project" && !project) throw invalid('scope "project" needs a project_id');
  const home = scope === "project" ? project : undefined;
  const file = newFilePath(name, globalDir, home);
  const original = from ? requireEntry(registry, from, fromProject) : undefined;
  const content = original ? bytesOf(original) : new TextEncoder().encode(starter(name));
  writeNewFile(file, content, original?.name ?? name, scopeEntries(registry, home));
  return written(registry, file, home);
}

/** A commented workflow of one agent step. */
export function starter(name: string, check?: string): string {
  const checked = check === undefined ? [] : [setText("steps[0].check", check)];
  return applyOps(source, [setText("name", name), ...checked]);
}
