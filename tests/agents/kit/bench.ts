import { Agents } from "../../../src/agents/agents.ts";
import { normalizeTranscript } from "../../../src/agents/normalize.ts";
import { newMarker } from "../../../src/process/marker.ts";
import { Transcript } from "../../../src/process/transcript/transcript.ts";

const BUILT_IN = ["claude", "codex", "cursor", "pi", "gemini", "opencode", "copilot", "qwen"];
const SILENT = { debug() {}, info() {}, warn() {}, error() {} };

export const parseLines = (text) => text.split("\n").filter(Boolean).map((l) => JSON.parse(l));

export async function normalize(adapter, text) {
  const stream = new Blob([text]).stream().pipeThrough(normalizeTranscript(adapter));
  return parseLines(await new Response(stream).text());
}

/** The agents module with real processes and transcripts, in a scratch directory. */
export class Bench {
  root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "vincent-test-" }));
  cwd = `${this.root}/work`;
  settings = Object.fromEntries(BUILT_IN.map((name) => [name, { path: `${this.root}/${name}` }]));
  env = { PATH: Deno.env.get("PATH"), HOME: this.root };
  #runs = 0;

  constructor(waits = {}) {
    Deno.mkdirSync(this.cwd);
    const [settings, env] = [() => this.settings, () => this.env];
    this.agents = new Agents({ settings, env, log: SILENT, ...waits });
  }

  /** Makes a shell script the agent's program; one that is not built in needs a `protocol`. */
  install(name, script, protocol) {
    const path = `${this.root}/${name}`;
    Deno.writeTextFileSync(`${path}.text`, `#!/bin/sh\n${script}\n`);
    // Copied by another process. A file that we write is "busy", and cannot be run, for as long as
    // a child that another test has forked meanwhile holds it open.
    const args = ["-m", "755", `${path}.text`, path];
    if (!new Deno.Command("install", { args }).outputSync().success) throw new Error(`no ${path}`);
    this.settings[name] = protocol ? { command: [path], protocol } : { path };
    return path;
  }

  read(file) {
    return Deno.readTextFileSync(`${this.root}/${file}`);
  }

  /** The outcome, with the run's `raw` transcript, its normalized `records` and its `pid`. */
  async run(agent, request = {}, { maxBytes = 0, ...io } = {}) {
    const file = `transcript-${++this.#runs}.jsonl`;
    const live = [];
    const sink = { wanted: true, emit: (record) => live.push(record) };
    const transcript = Transcript.open(`${this.root}/${file}`, { maxBytes, live: sink });
    let pid;
    const outcome = await this.agents.run({
      agent,
      prompt: "Do the task.",
      model: "",
      effort: "",
      restricted: false,
      onInput: "deny",
      cwd: this.cwd,
      env: this.env,
      marker: newMarker(),
      debug: false,
      ...request,
    }, {
      transcript,
      signal: new AbortController().signal,
      onSpawn: (spawned) => pid = spawned,
      onActivity() {},
      onSpend() {},
      ask: () => Promise.reject(new Error("nobody expected a question")),
      ...io,
    });
    transcript.record("step_finished", { state: outcome.verdict.kind });
    transcript.close();
    const raw = this.read(file);
    const records = await normalize(this.agents.adapterOf(agent) ?? null, raw);
    const ofType = (type) => records.filter((record) => record.type === type);
    return { ...outcome, pid, raw, records, live, ofType };
  }

  async [Symbol.asyncDispose]() {
    await this.agents[Symbol.asyncDispose]();
    Deno.removeSync(this.root, { recursive: true });
  }
}
