import { isRecord } from "../../base/json.ts";
import type { AgentEvent } from "../../contract/records.ts";
import { CAPABILITIES } from "../../workflow/catalog.ts";
import type { Adapter, Identity, Offer, Program, Reader, Report } from "../adapter.ts";
import { BlockJoiner } from "../stream/events.ts";
import { amount, type Json, object, string } from "../stream/json.ts";
import { contentText, lineCounts, mainArgument, toolResult, toolUse } from "../stream/summaries.ts";
import { flag, outputOf } from "./common.ts";
import { cursorFiles } from "./cursor-files.ts";
import { cursorGuardArgs } from "./guard.ts";

export const cursor: Adapter = {
  name: "cursor",
  // `cursor` is the editor.
  program: "cursor-agent",
  ...CAPABILITIES.cursor,
  mcp: { files: cursorFiles },
  probes: { identify, catalog, loggedIn },
  args: (turn) => [
    ...["-p", "--output-format", "stream-json", "--trust"],
    // The CLI remembers the last model it was given, so leaving this out would inherit another run's.
    ...["--model", turn.model || CAPABILITIES.cursor.defaultModel],
    ...turn.restricted
      ? ["--sandbox", turn.place?.forbidsSandboxes ? "disabled" : "enabled"]
      : ["--force"],
    ...turn.mcp ? ["--approve-mcps"] : [],
    ...cursorGuardArgs(turn.guard),
    ...flag("--resume", turn.resume),
  ],
  interactive: (command, session) => [...command, "--resume", session],
  reader: () => new CursorReader(),
};

/** Its versions are a date and a commit. */
async function identify(program: Program): Promise<Identity> {
  return { version: (await outputOf(program, ["--version"])).trim().split("\n")[0]?.trim() };
}

async function catalog(program: Program): Promise<Offer> {
  const lines = (await outputOf(program, ["models"])).matchAll(/^\s*(\S+) - \S/gm);
  return { models: [...lines].map((match) => match[1]!), efforts: [] };
}

async function loggedIn(program: Program): Promise<boolean | undefined> {
  const { code, output } = await program.run(["status"]);
  if (code !== 0 || /not logged in|not authenticated/i.test(output)) return false;
  return /logged in/i.test(output) || undefined;
}

class CursorReader implements Reader {
  finished = false;
  readonly #thinking = new BlockJoiner();
  readonly #report: Report = { spend: {} };

  read(line: Json): AgentEvent[] | undefined {
    this.#report.sessionId ||= string(line.session_id);
    if (line.type === "thinking") {
      const events = this.#thinking.add("agent.thinking", string(line.text));
      return line.subtype === "delta" ? events : this.flush();
    }
    const events = this.#events(line);
    return events && [...this.flush(), ...events];
  }

  flush(): AgentEvent[] {
    return this.#thinking.flush();
  }

  report(): Report {
    return this.#report;
  }

  #events(line: Json): AgentEvent[] | undefined {
    switch (line.type) {
      case "system":
        if (line.subtype !== "init") return undefined;
        return [{ type: "agent.run_header", work_dir: string(line.cwd) }];
      case "assistant": {
        const text = contentText(object(line.message).content);
        return text ? [{ type: "agent.output", text }] : undefined;
      }
      case "tool_call":
        return toolEvents(line);
      case "result":
        return this.#conclude(line);
    }
  }

  #conclude(line: Json): AgentEvent[] {
    const text = string(line.result);
    const failed = line.is_error === true || (line.subtype ?? "success") !== "success";
    const error = failed ? text || "reported an error" : undefined;
    const usage = object(line.usage);
    this.finished = true;
    this.#report.result = { text, error };
    this.#report.spend = {
      input_tokens: amount(usage.inputTokens),
      output_tokens: amount(usage.outputTokens),
    };
    return [{
      type: "agent.result",
      result_text: text,
      is_error: failed,
      message: error,
      ...this.#report.spend,
      cache_read_tokens: amount(usage.cacheReadTokens),
      cache_write_tokens: amount(usage.cacheWriteTokens),
      duration_ms: amount(line.duration_ms),
      api_duration_ms: amount(line.duration_api_ms),
    }];
  }
}

function toolEvents(line: Json): AgentEvent[] | undefined {
  const entry = Object.entries(object(line.tool_call)).find(([key]) => key.endsWith("ToolCall"));
  if (!entry) return undefined;
  const call = { name: entry[0].replace(/ToolCall$/, ""), call_id: string(line.call_id) };
  const { args, result } = object(entry[1]);
  if (line.subtype === "started") return [toolUse({ ...call, summary: mainArgument(args) })];
  if (line.subtype !== "completed") return undefined;
  const { success } = object(result);
  const added = amount(object(success).linesAdded);
  const removed = amount(object(success).linesRemoved);
  const summary = (added ?? removed) === undefined ? "" : lineCounts(added ?? 0, removed ?? 0);
  return [toolResult({ ...call, summary, is_error: !isRecord(success) })];
}
