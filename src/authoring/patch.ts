import { conflict, invalid } from "../base/errors.ts";
import type { PatchOp, Written } from "../contract/workflows.ts";
import { replaceKeepingMode } from "../disk/write.ts";
import type { ProjectRef, Registry } from "../registry/registry.ts";
import { formatFinding, formatFindings } from "../workflow/finding.ts";
import { parseWorkflow, type Rules } from "../workflow/parse.ts";
import { applyOps } from "../yaml/edit/apply.ts";
import { decodeText, encodeText } from "../yaml/encoding.ts";
import { assertNameFree, bytesOf, requireEntry, scopeEntries, written } from "./files.ts";

interface PatchRequest {
  name: string;
  project?: ProjectRef;
  /** The version of the file that the ops were made for. */
  version: string;
  ops: readonly PatchOp[];
}

/** Edits a workflow's file in place. Either every op applies or nothing is written. */
export function patchWorkflow(registry: Registry, rules: Rules, request: PatchRequest): Written {
  const entry = requireEntry(registry, request.name, request.project);
  const { name, file, version = "" } = entry;
  if (!file) {
    throw invalid(`workflow "${name}" is built in, so it cannot be edited`, {
      hint: `Create a copy from "${name}" and edit that; the copy takes its place`,
    });
  }
  const decoded = decodeText(bytesOf(entry));
  if (!decoded.ok) throw invalid(`${file}: ${formatFinding(decoded.fault)}`, { details: { file } });
  if (request.version !== version || decoded.text !== entry.source) {
    throw conflict(`${file} has changed since it was read`, {
      details: { version, file },
      hint: "Read the workflow again, and make the edit on that version",
    });
  }

  const content = encodeText(applyOps(decoded.text, request.ops), decoded.encoding);
  const result = parseWorkflow(content, rules);
  if (!result.workflow) {
    const errors = formatFindings(result.errors);
    throw invalid(`the edit would leave ${file} invalid: ${errors}`, { details: { file, errors } });
  }
  const home = entry.scope === "project" ? request.project : undefined;
  const newName = result.workflow.name;
  if (newName !== name) assertNameFree(newName, scopeEntries(registry, home));
  replaceKeepingMode(file, content);
  return written(registry, file, home);
}
