import type { LandFailure } from "../../contract/tasks/landing.ts";
import type { TaskDetail } from "../../contract/tasks/tasks.ts";
import type { InputRequest } from "../../task/input.ts";
import { FIX_THE_LANDING, LAND_FIXES } from "../../display/task/land-fixes.ts";
import { mergedWords } from "../../display/task/landing.ts";
import { wholePermission } from "../../display/task/permission.ts";
import { indented, paint, type Text } from "../../display/text.ts";
import { whyNotLanded } from "../../display/task/review.ts";
import { isHeldUp, waitLine } from "../../display/task/waits.ts";

/** What a task asks of a person: the agent's request, the cause of a block, a gate's words. */
export function waitingFor(task: TaskDetail): Text[] {
  if (task.pending_input) return requestLines(task.pending_input);
  if (mergedWords(task)) return [paint.green(`${mergedWords(task)}.`)];
  if (task.land_failure) {
    const advice = landingAdvice(task.id, task.land_failure);
    return indented(`${task.land_failure.detail}\n${advice}`.trim(), "");
  }
  if (isHeldUp(task)) return [paint.yellow(`It ${waitLine(task)}.`)];
  const why = whyNotLanded(task);
  if (why) return [paint.yellow(`It has not landed: ${why}.`)];
  if (task.block_detail) return indented(task.block_detail, "");
  if (task.state !== "awaiting_gate") return [];
  const gate = task.steps?.find((run) => run.step_type === "manual" && run.state === "running");
  return gate?.result_summary ? indented(gate.result_summary, "") : [];
}

/** The failure's own hint, and the follow-up that can fix it too. */
export function landingAdvice(id: number, { reason, hint }: LandFailure): string {
  if (!LAND_FIXES[reason].includes("follow_up")) return hint;
  const command = `vincent task follow-up ${id} --prompt "${FIX_THE_LANDING}"`;
  return `${hint}\nOr tell its agent, which gets this output too: ${command}`;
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
    ...request.questions.flatMap((
      { text, header, options = [], descriptions, multi_select },
      index,
    ) => [
      [`  ${index + 1}. `, header && `[${header}] `, text, multi_select && " (one or more)"],
      ...options.flatMap((option, at) => [
        `     - ${option}`,
        ...descriptions?.[at]
          ? indented(descriptions[at], "       ").map((line) => paint.dim(line))
          : [],
      ]),
    ]),
  ];
}

export function answerFlags({ questions }: { questions: unknown[] }): string {
  return questions.map((_, index) => `--answer ${index + 1}="…"`).join(" ");
}
