import { SANDBOX_WORDS } from "./sandbox.ts";
import { formatDuration } from "../../base/duration.ts";
import type { StepRun, TaskDetail } from "../../contract/tasks/tasks.ts";
import { costWords, joined, localTime, roughly, tokens } from "../format.ts";
import { reasonWords } from "../states.ts";
import type { Text } from "../text.ts";

type Rows = [string, Text][];

/** What an attempt was given, and what it said in the end. */
export function runInputs(run: StepRun): [label: string, text: string][] {
  const texts = {
    prompt: run.rendered_prompt,
    run: run.rendered_run,
    check: run.rendered_check,
    "result summary": run.result_summary || null,
  };
  return Object.entries(texts).flatMap(([label, text]) =>
    text === null ? [] : [[label, rendered(text)]]
  );
}

/** Everything else that is recorded of it, by section. */
export function runFacts(task: TaskDetail, run: StepRun): [title: string, rows: Rows][] {
  return [
    ["resolution", resolution(task, run)],
    ["control flow", controlFlow(task, run)],
    ["outcome", outcome(run)],
  ];
}

function rendered(text: string): string {
  return text === "" ? "(rendered empty)" : text;
}

function resolution(task: TaskDetail, run: StepRun): Rows {
  const sourced = (value: string | null, source: string | null) =>
    source ? `${value || "the agent's default"} (from ${source})` : value;
  return [
    ["agent", sourced(run.agent, run.agent_source)],
    ["model", sourced(run.model, run.model_source)],
    ["effort", sourced(run.effort, run.effort_source)],
    ["session", joined(": ", run.session_id, run.session_note)],
    ["permission mode", run.permission_mode],
    ["sandbox", run.sandbox && SANDBOX_WORDS[run.sandbox]],
    ["timeout", run.timeout_ms > 0 && formatDuration(run.timeout_ms)],
    ["check timeout", run.check_timeout_ms > 0 && formatDuration(run.check_timeout_ms)],
    ["shell", run.shell],
    ["directory", run.work_dir],
    ["included from", task.workflow_steps?.[run.step_index]?.resolved_from?.join(" → ")],
  ];
}

function controlFlow(task: TaskDetail, run: StepRun): Rows {
  return [
    ["guard", run.rendered_if !== null && rendered(run.rendered_if)],
    ["iteration", run.iteration > 0 && joined(" of ", run.iteration, run.loop_total)],
    ["item", run.loop_item],
    ["list", run.rendered_for_each],
    ["lane", task.lane_id && `${task.lane_id} of task ${task.parent_task_id}`],
  ];
}

function outcome(run: StepRun): Rows {
  const { started_at, finished_at } = run;
  return [
    ["tokens", tokens(run.input_tokens, run.output_tokens)],
    ["cost", costWords(run)],
    ["started", localTime(started_at)],
    ["duration", finished_at && roughly(Date.parse(finished_at) - Date.parse(started_at))],
    ["input wait", run.input_wait_ms > 0 && roughly(run.input_wait_ms)],
    ["exit code", run.exit_code],
    ["check exit code", run.check_exit_code],
    ["failure reason", reasonWords(run.failure_reason)],
    ["skip reason", reasonWords(run.skip_reason)],
    ["status", run.status_message],
    [
      "human edit",
      joined(
        ", ",
        run.prompt_override && "prompt",
        run.run_override && "run",
        run.check_override && "check",
      ),
    ],
    ["transcript", run.transcript_path],
  ];
}
