import { GO_CHECK } from "../config/manifests.ts";
import type { PatchOp } from "../contract/workflows.ts";
import { literalTemplate } from "../template/step.ts";
import { allTemplates } from "../workflow/language/templates.ts";
import type { Workflow } from "../workflow/model.ts";
import { readSnapshot } from "../workflow/snapshot.ts";
import { allSteps } from "../workflow/walk.ts";
import { applyOps, setText } from "../yaml/edit/apply.ts";
import type { OtherCommands } from "./project.ts";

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

/** The `checks` example under another name, with only the members that have a command. */
export function adaptChecks(example: string, name: string, test: string, others: OtherCommands) {
  const members = [test, others.lint, others.types].map((command, at): PatchOp => {
    const path = `steps[0].steps[${at}]`;
    return command ? setText(`${path}.run`, literalTemplate(command)) : { op: "remove", path };
  });
  const step = { id: "checks-setup", type: "command", run: others.setup };
  const item = Object.entries(step).map(([key, value]) => ({ key, value }));
  const setup: PatchOp[] = others.setup ? [{ op: "insert", path: "steps[0]", item }] : [];
  // From the last, so that a removal moves no member that is still to be changed.
  return applyOps(example, [setText("name", name), ...members.reverse(), ...setup]);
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
