import { invalid, VincentError } from "../../base/errors.ts";
import { type Client, DaemonUnreachable } from "../../client/client.ts";
import type { Body } from "../../contract/operations.ts";
import { statePhrase } from "../../display/states.ts";
import { bodyOf, checkOf, type EditablePart } from "../../display/task/editable.ts";
import { stepToEdit } from "../../task/editable.ts";
import { staleDecision } from "../../task/decision.ts";
import { runEditor, throughFile } from "../../tui/terminal/programs.ts";
import { warn } from "../output/messages.ts";

const FILE_FLAGS = {
  prompt_override: "--prompt-file",
  run_override: "--run-file",
  check_override: "--check-file",
};

/** Retries with what the user's editor makes of the step's prompt or command, or of its check. */
export async function retryEdited(
  client: Client,
  id: number,
  what: "body" | "check",
  body: Body<"task_retry">,
) {
  const task = await client.call("task_get", { id });
  const { decision, editable_steps: steps } = task;
  if ((body.decision ?? decision) !== decision) throw staleDecision("task", task);
  if (!steps) {
    const why = task.state === "blocked"
      ? "is at no step that can be edited"
      : `is ${statePhrase(task.state)}, and only a blocked one can be edited`;
    throw invalid(`task ${id} ${why}`);
  }
  const step = stepToEdit(steps, body.step);
  const part = what === "body" ? bodyOf(step) : checkOf(step);
  if (!part) throw invalid(`step "${step.id}" has no check to edit`);
  const text = await edited(part);
  try {
    const change = { step: step.id, [part.key]: text, decision };
    return await client.call("task_retry", { id, body: { ...body, ...change } });
  } catch (error) {
    if (!(error instanceof VincentError || error instanceof DaemonUnreachable)) throw error;
    const path = await Deno.makeTempFile({ prefix: "vincent-", suffix: `-${part.file}` });
    await Deno.writeTextFile(path, text);
    warn(`your text is kept; to send it again: ${FILE_FLAGS[part.key]} ${path}`);
    throw error;
  }
}

async function edited({ text, file, noun }: EditablePart): Promise<string> {
  const edit = (path: string) => runEditor(path, Deno.env.toObject(), new AbortController().signal);
  const result = await throughFile(text, file, edit);
  if (result.trim() && result.trim() !== text.trim()) return result;
  throw invalid(
    `the ${noun} was left ${result.trim() ? "as it was" : "blank"}, so nothing was retried`,
  );
}
