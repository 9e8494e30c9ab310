import { secretsIn } from "../../process/transcript/secrets.ts";
import { Mask } from "../../process/transcript/mask.ts";
import { Buffer } from "node:buffer";
import { parseRecord } from "../../base/json.ts";
import { headBytes, KIB, MIB, tailBytes } from "../../base/text.ts";
import { deadline } from "../../base/timer.ts";
import type { Resources } from "../../engine/services.ts";
import { newMarker } from "../../process/marker.ts";
import { Stop, supervise } from "../../process/supervise.ts";
import type { TriggerEvent } from "../file/model.ts";
import { idOf } from "./event.ts";

const TIMEOUT_MS = 60_000;
const MAX_STDOUT = 8 * MIB;
const STDERR_QUOTED = 2 * KIB;
const REFUSALS_LOGGED = 20;
const STOP = new Stop(1000);

interface Poll {
  trigger: string;
  argv: readonly string[];
  cursor: string;
  signal: AbortSignal;
}

/** Runs a trigger's command. Throws, with the cause as its message, if the poll fails. */
export async function pollCommand(resources: Resources, poll: Poll): Promise<Feed> {
  const feed = parseFeed(await run(resources, poll));
  const { trigger } = poll;
  for (const line of feed.refused.slice(0, REFUSALS_LOGGED)) {
    const fields = { trigger, line: headBytes(line, 200), skipped: feed.refused.length };
    resources.log.warn("skipped a line that is not a JSON object with an id", fields);
  }
  return feed;
}

async function run(resources: Resources, { trigger, argv, cursor, signal }: Poll): Promise<string> {
  const { dirs, environment, git, log } = resources;
  const halt = new AbortController();
  let fault: string | undefined;
  const giveUp = (why: string) => {
    fault ??= why;
    halt.abort(STOP);
  };
  using _timer = deadline(TIMEOUT_MS, () => giveUp("the command timed out after 60s"));
  const stdout: Uint8Array[] = [];
  const decoder = new TextDecoder();
  let [size, stderr] = [0, ""];

  const env = { ...environment(), VINCENT_TRIGGER_CURSOR: cursor };
  const mask = new Mask(secretsIn(env)).stream();
  // Under the daemon's own marker, by which the next start finds what a crash left running.
  const exit = await supervise({ argv, cwd: dirs.config, env, marker: newMarker(git.marker) }, {
    signal: AbortSignal.any([signal, halt.signal]),
    onOutput(stream, chunk) {
      if (stream === "stderr") {
        const text = mask.push(decoder.decode(chunk, { stream: true }));
        log.info("poll command wrote to stderr", { trigger, stderr: text.trimEnd() });
        stderr = tailBytes(stderr + text, STDERR_QUOTED);
      } else if ((size += chunk.length) <= MAX_STDOUT) stdout.push(chunk);
      else giveUp("the command printed more than 8 MiB; have it use the cursor");
    },
  });
  stderr += mask.end();
  if (exit.kind === "unstartable") throw new Error(`cannot run ${argv[0]}: ${exit.message}`);
  if (fault || exit.kind === "ended") throw new Error(fault ?? "the command was stopped");
  if (exit.code !== 0) throw new Error(`exit status ${exit.code}: ${stderr.trim()}`.trimEnd());
  return new TextDecoder().decode(Buffer.concat(stdout));
}

/** What a poll command printed. */
export interface Feed {
  events: (TriggerEvent & { line: string })[];
  /** The lines that are neither blank, an event nor the closing cursor. */
  refused: string[];
  cursor?: string;
}

export function parseFeed(stdout: string): Feed {
  const feed: Feed = { events: [], refused: [] };
  const lines = stdout.split("\n").map((line) => line.trim()).filter(Boolean);
  for (const [index, line] of lines.entries()) {
    const data = parseRecord(line) ?? {};
    const { cursor } = data;
    const id = idOf(data, line);
    const closes = index === lines.length - 1 && Object.keys(data).length === 1;
    if (id) feed.events.push({ id, data, line });
    else if (closes && typeof cursor === "string") feed.cursor = cursor;
    else feed.refused.push(line);
  }
  return feed;
}
