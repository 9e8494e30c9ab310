import type { TaskDetail } from "../../contract/tasks/tasks.ts";
import type { InputRequest } from "../../task/input.ts";
import { wholePermission } from "../../display/task/permission.ts";
import { indented, paint, type Text } from "../../display/text.ts";
import { whyNotLanded } from "../../display/task/review.ts";
import { isHeldUp, waitLine } from "../../display/task/waits.ts";

/** What a task asks of a person: the agent's request, the cause of a block, a gate's words. */
export function waitingFor(task: TaskDetail): Text[] {
  if (task.pending_input) return requestLines(task.pending_input);
  if (task.land_failure) {
    const { detail, hint } = task.land_failure;
    return indented(`${detail}\n${hint}`.trim(), "");
  }
  if (isHeldUp(task)) return [paint.yellow(`It ${waitLine(task)}.`)];
  const why = whyNotLanded(task);
  if (why) return [paint.yellow(`It has not landed: ${why}.`)];
  if (task.block_detail) return indented(task.block_detail, "");
  if (task.state !== "awaiting_gate") return [];
  const gate = task.steps?.find((run) => run.step_type === "manual" && run.state === "running");
  return gate?.result_summary ? indented(gate.result_summary, "") : [];
}

export function requestLines(request: InputRequest): Text[] {
  const heading = paint.yellow(`awaiting input: ${request.kind}`);
  if (request.kind === "permission") {
    const { tool, summary } = request.permission;
    const whole = wholePermission(request);
    const isCut = !whole.includes(summary);
    return [heading, ...indented(`${tool}: ${summary}`), ...isCut ? indented(whole, "    ") : []];
  }
  return [
    heading,
    ...request.questions.flatMap(({ text, header, options = [], multi_select }, index) => [
      [`  ${index + 1}. `, header && `[${header}] `, text, multi_select && " (one or more)"],
      ...options.map((option) => `     - ${option}`),
    ]),
  ];
}

export function answerFlags({ questions }: { questions: unknown[] }): string {
  return questions.map((_, index) => `--answer ${index + 1}="…"`).join(" ");
}
