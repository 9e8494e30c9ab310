import assert from "node:assert/strict";
import { rm } from "node:fs/promises";
import { dirname } from "node:path";
import { stringify } from "yaml";
import { exists } from "./files.ts";
import { launch, PROGRAM, ROOT } from "./program.ts";
import { IS_WINDOWS, windowsAgent, windowsEnvironment } from "./windows.ts";

const SHORTHANDS = { succeed: {}, hang: { hang: true }, fail: { error: "It went wrong." } };
const ANSWERS = {
  "--version": "2.1.358 (Claude Code)",
  "--help": "Usage: claude [options] [prompt]",
};
const PROBES = `case $1 in
${Object.entries(ANSWERS).map(([flag, text]) => `  ${flag}) exec echo "${text}" ;;`).join("\n")}
esac`;
const AGENTS = ["claude", "codex", "cursor", "pi", "gemini", "opencode", "copilot", "qwen"];

export function writeFile(path, content, mode = 0o644) {
  Deno.mkdirSync(dirname(path), { recursive: true });
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  Deno.writeFileSync(path, bytes, { mode });
  return path;
}

/** A scratch home, vincent installation and git repository. No daemon runs yet. */
export class Installation {
  root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "vincent-test-" }));
  home = `${this.root}/home`;
  configDir = `${this.root}/config`;
  dataDir = `${this.root}/data`;
  /** Free for the test. Steps find it in `$SCRATCH`. */
  scratch = `${this.root}/scratch`;

  /**
   * `config`: settings. `workflows`: global ones by name. `files`: the first commit.
   * `agent`: the scripted agent's turns. `env`: more variables for vincent.
   */
  constructor({ config = {}, workflows = {}, files, agent = ["succeed"], env = {} } = {}) {
    this.env = {
      PATH: `${ROOT}/tests/kit/bin:${Deno.env.get("PATH")}`,
      HOME: this.home,
      TMPDIR: `${this.root}/tmp`,
      SCRATCH: this.scratch,
      GIT_CONFIG_NOSYSTEM: "1",
      VINCENT_CONFIG_DIR: this.configDir,
      VINCENT_DATA_DIR: this.dataDir,
      ...IS_WINDOWS && windowsEnvironment(this.home, `${this.root}\\tmp`),
      ...PROGRAM.env,
      ...env,
    };
    for (const directory of [this.scratch, this.env.TMPDIR]) Deno.mkdirSync(directory);
    writeFile(`${this.home}/.gitconfig`, "[user]\nname = Test\nemail = test@example.com\n");
    this.configure(config);
    this.scriptAgent(agent);
    for (const [name, source] of Object.entries(workflows)) this.writeWorkflow(name, source);
    this.repo = this.makeRepo("repo", files);
  }

  /** Writes config.yaml. Agents and the container runtime are pinned unless `settings` says more. */
  configure(settings) {
    const pinned = AGENTS.map((name) => [name, { path: `${this.root}/agent/${name}` }]);
    const agents = { ...Object.fromEntries(pinned), ...settings.agents };
    const container = { runtime: `${ROOT}/tests/kit/bin/docker`, ...settings.container };
    writeFile(
      `${this.configDir}/config.yaml`,
      stringify({ ...settings, agents, container }),
      0o600,
    );
  }

  /** `source` is YAML text, a list of steps, or a workflow without its name. */
  writeWorkflow(name, source, directory = `${this.configDir}/workflows`) {
    const body = Array.isArray(source) ? { steps: source } : source;
    const text = typeof body === "string" ? body : stringify({ name, ...body });
    return writeFile(`${directory}/${name}.yaml`, text);
  }

  /**
   * Scripts `claude`. Each call takes the next turn and the last one repeats, but a turn with
   * `when` serves every prompt that contains that text. A turn is "succeed", "hang", "fail", or any
   * of: `run` (a shell command), `write` (texts by file name), `say`, `cost`, `tokens`, `hang`, `linger` (after the result),
   * `exit`; `error` with `apiError` and `resetsAt`; `questions` or `permission` (one or a list), whose
   * last reply becomes the final message; `lines` to print first, and fields for its `result` line.
   * One that `listens` waits for a message after `run`, and says it back; one that `forgets` has lost
   * its session.
   */
  scriptAgent(turns) {
    const directory = `${this.root}/agent`;
    writeFile(`${directory}/turns.json`, JSON.stringify(turns.map((t) => SHORTHANDS[t] ?? t)));
    if (exists(`${directory}/claude`)) return;
    if (IS_WINDOWS) {
      const files = Object.entries(windowsAgent(directory, ANSWERS));
      return files.forEach(([name, text]) => writeFile(`${directory}/${name}`, text));
    }
    const deno = `'${Deno.execPath()}' run -A --no-config --no-lock --no-code-cache`;
    const command = `${deno} '${ROOT}/tests/kit/scripted-claude.js' '${directory}' "$@"`;
    writeFile(`${directory}/claude`, `#!/bin/sh\n${PROBES}\nexec ${command}\n`, 0o755);
  }

  /** The `{prompt, images, resumed, args, pid, cwd, env}` of each run of the scripted agent so far. */
  agentCalls() {
    const calls = [];
    for (let file; exists(file = `${this.root}/agent/call-${calls.length}/call.json`);) {
      calls.push(JSON.parse(Deno.readTextFileSync(file)));
    }
    return calls;
  }

  makeRepo(name, files = { "README.md": "# Scratch\n" }) {
    const path = `${this.root}/${name}`;
    Deno.mkdirSync(path);
    this.git(["init", "-q", "-b", "main"], path);
    this.commit(files, path);
    return path;
  }

  commit(files, cwd = this.repo) {
    for (const [name, content] of Object.entries(files)) writeFile(`${cwd}/${name}`, content);
    this.git(["add", "-A"], cwd);
    this.git(["commit", "-q", "--allow-empty", "-m", `Write ${Object.keys(files)}`], cwd);
    return this.git(["rev-parse", "HEAD"], cwd);
  }

  git(args, cwd = this.repo) {
    const result = new Deno.Command("git", { args, cwd, env: this.env, clearEnv: true })
      .outputSync();
    assert.ok(result.success, `git ${args.join(" ")}: ${new TextDecoder().decode(result.stderr)}`);
    return new TextDecoder().decode(result.stdout).trimEnd();
  }

  /** Starts `vincent ARGS`: `{pid, stdout, stderr, exited, kill}`, the texts growing as it runs. */
  spawn(args, { cwd = this.repo, env, stdin } = {}) {
    const argv = [...PROGRAM.argv, ...args.map(String)];
    return launch(argv, { cwd, env: { ...this.env, ...env }, stdin });
  }

  /** Runs `vincent ARGS` to its end: `{code, stdout, stderr}`. */
  cli(args, options) {
    return this.spawn(args, options).exited;
  }

  /** The result of a command that must succeed, under `--json`. */
  async json(args, options) {
    const { code, stdout, stderr } = await this.cli([...args, "--json"], options);
    assert.equal(code, 0, stderr);
    return JSON.parse(stdout);
  }

  log() {
    const file = `${this.dataDir}/logs/daemon.log`;
    return exists(file) ? Deno.readTextFileSync(file) : "";
  }

  async [Symbol.asyncDispose]() {
    if (exists(`${this.dataDir}/daemon.json`)) await this.cli(["daemon", "stop", "--force"]);
    // Windows keeps a file until every process that had it open has gone.
    await rm(this.root, { recursive: true, maxRetries: IS_WINDOWS ? 10 : 0 });
  }
}
