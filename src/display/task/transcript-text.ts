import { plural } from "../../base/text.ts";
import type * as records from "../../contract/records.ts";
import { dollars, joined, roughly } from "../format.ts";
import { reasonWords } from "../states.ts";
import { indented, paint, type Text } from "../text.ts";

/** One record of a transcript, for a person to read. Bookkeeping gives no lines. */
export function transcriptLines(record: records.TranscriptRecord): Text[] {
  if (isAnnotation(record)) return annotationLines(record);
  const lines = agentLines(record);
  return record.parent_call_id ? lines.map((line) => [paint.dim("| "), line]) : lines;
}

function isAnnotation(record: records.TranscriptRecord): record is records.Annotation {
  return record.type.startsWith("vincent.");
}

function note(text: string): Text[] {
  return indented(text, paint.dim("# "), "dim");
}

function trouble(text: string): Text[] {
  return indented(text, paint.red("! "), "red");
}

function agentLines(event: records.AgentEvent): Text[] {
  switch (event.type) {
    case "agent.run_header": {
      const tools = event.available_tools ?? [];
      const offered = tools.length > 0 && `${plural(tools.length, "tool")}: ${tools.join(", ")}`;
      const header = joined(" - ", event.work_dir, offered);
      return header ? note(header) : [];
    }
    case "agent.output":
      return indented(event.text ?? "", "");
    case "agent.tool_use":
      return event.tools.map(({ name, summary }) => [
        paint.cyan("> ", name),
        summary && ` ${summary}`,
      ]);
    case "agent.tool_result":
      return event.results.map(toolOutcome);
    case "agent.plan":
      return (event.items ?? [])
        .flatMap((item) => note(`plan: [${item.completed ? "x" : " "}] ${item.text ?? ""}`));
    case "agent.subagent_started":
      return note(joined(": ", "subagent started", event.description));
    case "agent.subagent_finished":
      return note(joined(": ", `subagent ${event.status ?? "finished"}`, event.summary));
    case "agent.error":
      return trouble(event.message ?? "error");
    case "agent.result":
      return [closing(event)];
    case "agent.raw": // Unknown JSON is protocol chatter; anything else may be why it crashed.
      return event.line && !event.line.startsWith("{") ? [paint.dim(event.line)] : [];
    default:
      return [];
  }
}

function toolOutcome({ verb, summary, blocked, is_error }: records.ToolResult): Text {
  if (blocked || is_error) {
    return paint.red(joined(": ", blocked ? "< blocked" : "< error", summary));
  }
  return paint.dim(`< ${joined(" ", verb, summary) || "ok"}`);
}

function closing(result: records.AgentResult): Text {
  const { duration_ms, num_turns, permission_denials = [], cost_usd } = result;
  const facts = joined(
    ", ",
    duration_ms && roughly(duration_ms),
    num_turns && plural(num_turns, "turn"),
    permission_denials.length && plural(permission_denials.length, "denial"),
    cost_usd && dollars(cost_usd),
  );
  const suffix = facts && paint.dim(` (${facts})`);
  if (!result.is_error) return [paint.green("= done"), suffix];
  return [paint.red(joined(": ", "= error", result.message ?? result.result_text)), suffix];
}

function annotationLines(record: records.Annotation): Text[] {
  switch (record.type) {
    case "vincent.step_started": {
      const agent = joined(" ", record.agent, record.model, record.effort);
      return note(joined(", ", `step ${record.step_id}`, `attempt ${record.attempt}`, agent));
    }
    case "vincent.step_finished":
      return note(joined(": ", `step ${record.state}`, whyItFailed(record)));
    case "vincent.command_started":
      return record.command.trimEnd().split("\n").map((line, index) =>
        paint.cyan(index > 0 ? "  " : record.phase === "check" ? "check $ " : "$ ", line)
      );
    case "vincent.output":
      return [[record.stream === "stderr" && paint.dim("[stderr] "), record.text]];
    case "vincent.message":
      return [
        ...record.text ? indented(record.text, paint.yellow("you: "), "bold") : [],
        ...record.files ? note(`attached: ${record.files.join(", ")}`) : [],
      ];
    case "vincent.session":
      return note(record.note);
    case "vincent.input_request":
      return indented(`${record.kind}: ${record.summary}`, paint.yellow("? "), "yellow");
    case "vincent.input_response":
      return note(`answered${record.source === "human" ? "" : " automatically"}: ${reply(record)}`);
    case "vincent.input_request_withdrawn":
      return note("the agent withdrew its request");
    case "vincent.input_request_aborted":
      return note(`the request was dropped: ${record.reason}`);
    case "vincent.input_timeout":
      return trouble(`nobody answered within ${record.timeout}`);
    case "vincent.error":
    case "vincent.input_protocol_error":
    case "vincent.input_response_failed":
      return trouble(record.error);
    case "vincent.join_started":
      return note(`merging lanes: ${record.lanes.join(", ")}`);
    case "vincent.join_finished":
      return note(joined(": ", `merge ${record.state}`, reasonWords(record.reason)));
    case "vincent.transcript_limit":
      return trouble(`the transcript reached its limit of ${record.max_bytes} bytes`);
    case "vincent.debug":
      return note(`argv: ${record.argv.join(" ")}`);
    default: // A kind that a newer daemon writes.
      return [];
  }
}

function reply(record: records.Annotations["input_response"]): string {
  const { answers, allow, reason, response } = record;
  if (answers) return Object.values(answers).map((value) => [value].flat().join(", ")).join("; ");
  return response ?? (allow ? "allow" : reason ? `deny: ${reason}` : "deny");
}

interface Ending {
  failure_reason?: string | null;
  exit_code?: number | null;
  check_exit_code?: number | null;
}

/** `the check failed (exit 1)`, or nothing. */
export function whyItFailed({ failure_reason, exit_code, check_exit_code }: Ending): string {
  const code = check_exit_code || exit_code;
  return failure_reason ? joined(" ", reasonWords(failure_reason), code && `(exit ${code})`) : "";
}
