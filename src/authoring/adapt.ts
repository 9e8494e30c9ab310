import { GO_CHECK } from "../config/manifests.ts";
import type { PatchOp } from "../contract/workflows.ts";
import { literalTemplate } from "../template/step.ts";
import { allTemplates } from "../workflow/language/templates.ts";
import type { Workflow } from "../workflow/model.ts";
import { readSnapshot } from "../workflow/snapshot.ts";
import { allSteps } from "../workflow/walk.ts";
import { applyOps, setText } from "../yaml/edit/apply.ts";

const GO_TEST = "go test ./...";
const GO_VET = "go vet ./...";

/** Whether the example runs the repository's check at all. */
export function takesCheck(example: string): boolean {
  return example.includes(GO_TEST);
}

/** An example under another name, running `check` wherever it would build and test Go. */
export function adaptExample(example: string, name: string, check: string): string {
  const workflow = readSnapshot(example).workflow!;
  const template = literalTemplate(check);
  const checks = check === GO_CHECK
    ? []
    : [...replaceCheck(workflow, template), ...replaceGoTools(workflow, template)];
  return applyOps(example, [setText("name", name), ...checks]);
}

function replaceCheck(workflow: Workflow, check: string): PatchOp[] {
  return [...allTemplates(workflow)]
    .filter(({ source }) => source.includes(GO_CHECK))
    .map(({ path, source }) => setText(path, source.split(GO_CHECK).join(check)));
}

/** A group of Go's tools becomes a group of the one check, ready for more members. */
function replaceGoTools({ steps }: Workflow, check: string): PatchOp[] {
  return [...allSteps(steps)].flatMap(({ step, path }): PatchOp[] => {
    const run = step.type === "command" ? step.run : undefined;
    if (run === GO_VET) return [{ op: "remove", path }];
    if (!step.id.startsWith("go-")) return [];
    const renamed = setText(`${path}.id`, step.id.replace("go-", "repo-"));
    return run === GO_TEST ? [renamed, setText(`${path}.run`, check)] : [renamed];
  });
}
