import { conflict, invalid } from "../../base/errors.ts";
import type { Body } from "../../contract/operations.ts";
import type { EditableStep } from "../../contract/tasks/tasks.ts";
import { renameBranch } from "../../git/branches.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { stepToEdit } from "../../task/editable.ts";
import { openRound } from "../../task/extra-work.ts";
import { lintStepTemplate } from "../../template/lint.ts";
import { literalTemplate } from "../../template/step.ts";
import type { Shell, Step, Workflow, WorkStep } from "../../workflow/model.ts";
import { DEFAULT_SHELL } from "../../workflow/platform.ts";
import type { Engine } from "../engine.ts";
import { noteCheckEdit } from "../checks/edits.ts";
import { askingGit, requireProject, requireTask } from "../lookup.ts";
import { facts, section } from "../run/briefing.ts";
import { assertLegalName, assertUnclaimedName, assertUnusedName } from "../tasks/branch.ts";
import { editableSteps } from "../tasks/editable.ts";
import { currentWorkflow, replaceStep } from "../tasks/position.ts";
import { amend } from "../transition.ts";
import { taskFor } from "./allowed.ts";

// What a person can change about a blocked task as they retry it.

type Overrides = Pick<
  Body<"task_retry">,
  "step" | "prompt_override" | "run_override" | "check_override"
>;

/** Checks a new prompt, command or check, and gives the function that stores it. */
export function planEdit(store: Store, task: TaskRecord, overrides: Overrides) {
  const { step: asked, prompt_override, run_override, check_override } = overrides;
  const editsText = !!(prompt_override || run_override);
  if (!editsText && check_override === undefined) {
    if (asked === undefined) return undefined;
    throw invalid(`nothing is given for step "${asked}": give it a prompt, a command or a check`);
  }
  if (openRound(task)) {
    throw invalid("a follow-up cannot be edited", { hint: "Skip it, and start a new follow-up." });
  }
  const { workflow } = currentWorkflow(store, task);
  const top = workflow?.steps[task.current_step];
  if (!workflow || !top) throw invalid(`task ${task.id} has no current step to edit`);
  const target = stepToEdit(editableSteps(store, task), asked);
  const step = ("steps" in top ? top.steps : [top]).find(({ id }) => id === target.id) as WorkStep;
  const check = check_override === undefined ? undefined : checkEdit(target, step, check_override);
  const edited = {
    ...editsText ? withOverrides(step, overrides) : step,
    ...check?.of === "step" && { check: check.to },
  };
  const replacement = "steps" in top
    ? { ...top, steps: top.steps.map((member) => member === step ? edited : member) }
    : edited;
  return () => {
    replaceStep(store, task, workflow, replacement);
    if (editsText) amend(store, task, { edited_step: target.id });
    if (check?.of === "project") {
      amend(store, requireTask(store, store.tasks.rootOf(task)), { own_check: check.to });
    }
    if (check) noteCheckEdit(store, task, check);
  };
}

/** Undefined if `text` is what the check is already. */
function checkEdit({ id, check: from, check_of: of }: EditableStep, step: WorkStep, text: string) {
  const details = { field: "check_override" };
  if (from === undefined || !of) throw invalid(`step "${id}" has no check to edit`, { details });
  const to = text.replaceAll("\r\n", "\n").trim();
  if (!to) {
    throw invalid("check_override: it is blank", {
      details,
      hint: "`true` is a check that passes.",
    });
  }
  // The project's is no template.
  const shell = step.type === "command" && step.shell || DEFAULT_SHELL;
  if (of === "step") vetted("check_override", to, shell);
  return to === from.trim() ? undefined : { step_id: id, of, from, to };
}

/**
 * The workflow with another prompt for the step `id`, which is at `position` or a member of that.
 * The task follows it, since the old prompt may be all that would have told a new session of it.
 */
export function withPrompt(
  workflow: Workflow,
  position: number,
  id: string,
  prompt: string,
  { title, description }: TaskRecord,
): Workflow {
  const task = literalTemplate(section("task", facts({ title, description })));
  const edit = <Each extends Step>(step: Each): Each => {
    if (step.id !== id) return "steps" in step ? { ...step, steps: step.steps.map(edit) } : step;
    if (step.type === "agent") return { ...step, prompt: `${vetted("prompt", prompt)}\n\n${task}` };
    throw invalid(`a prompt is for an agent step, but step "${id}" is of type ${step.type}`);
  };
  return { ...workflow, steps: workflow.steps.with(position, edit(workflow.steps[position]!)) };
}

function withOverrides(step: WorkStep, { prompt_override, run_override }: Overrides): WorkStep {
  if (step.type === "agent" && prompt_override && !run_override) {
    return { ...step, prompt: vetted("prompt_override", prompt_override) };
  }
  if (step.type === "command" && run_override && !prompt_override) {
    return { ...step, run: vetted("run_override", run_override, step.shell ?? DEFAULT_SHELL) };
  }
  const [key, type] = prompt_override && step.type !== "agent"
    ? ["prompt_override", "an agent"]
    : ["run_override", "a command"];
  throw invalid(`${key} is for ${type} step, but step "${step.id}" is of type ${step.type}`);
}

function vetted(key: string, source: string, shell?: Shell): string {
  const fault = source.trim() ? lintStepTemplate(source, { shell }).error : "it is blank";
  if (fault) throw invalid(`${key}: ${fault}`, { field: key });
  return source;
}

/** Before there is a worktree only the stored name changes: a branch by the old one is not ours. */
export async function changeBranch(engine: Engine, task: TaskRecord, name: string): Promise<void> {
  if (task.pull_head) {
    throw conflict(
      `task ${task.id} works on the branch of pull request #${task.pull_head.number}`,
      {
        hint: "Retry without another branch name.",
      },
    );
  }
  if (name === task.workspace.branch) return;
  const { store, git, repoLock } = engine;
  const repo = git.at(requireProject(store, task.project_id).path);
  await askingGit(invalid, () =>
    repoLock.run(task.project_id, async () => {
      await assertLegalName(repo, name);
      await assertUnusedName(repo, name);
      assertUnclaimedName(store, task.project_id, name);
      taskFor(store, task.id, "retry");
      if (task.workspace.base_sha) await renameBranch(repo, task.workspace.branch, name);
    }));
  store.transaction(() => {
    store.workspaces.update(task.workspace.id, { branch: name });
    for (const { workspace } of store.tasks.children(task.id)) {
      store.workspaces.update(workspace.id, { base_branch: name });
    }
  });
}
