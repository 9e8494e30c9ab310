import { dirname, join } from "node:path";
import { run } from "./command.ts";

const AGENTS = ["claude", "codex", "cursor", "pi", "gemini", "opencode", "copilot", "qwen"];

/** A throwaway installation under `root`, driven through the executable `program`. */
export class Installation implements AsyncDisposable {
  readonly data: string;
  readonly config: string;
  readonly repo: string;
  readonly options: Deno.CommandOptions;

  constructor(readonly program: string, readonly root: string) {
    this.data = join(root, "data");
    this.config = join(root, "config");
    this.repo = join(root, "repo");
    const env = {
      PATH: Deno.env.get("PATH") ?? "",
      HOME: root,
      XDG_CACHE_HOME: join(dirname(root), "cache"),
      GIT_CONFIG_NOSYSTEM: "1",
      VINCENT_CONFIG_DIR: this.config,
      VINCENT_DATA_DIR: this.data,
    };
    this.options = { cwd: root, env, clearEnv: true };
    this.write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n");
  }

  /** Starts the daemon with a repository registered, and none of the machine's agents in reach. */
  async start(workflows: Record<string, object[]>, more: object = {}): Promise<void> {
    const absent = AGENTS.map((name) => [name, { path: join(this.root, "agents", name) }]);
    const settings = {
      agents: Object.fromEntries(absent),
      transcript_retention_days: 0,
      container: { runtime: join(this.root, "agents", "docker") },
      ...more,
    };
    this.write("config/config.yaml", JSON.stringify(settings));
    for (const [name, steps] of Object.entries(workflows)) {
      this.write(`config/workflows/${name}.yaml`, JSON.stringify({ name, steps }));
    }
    await run(["git", "init", "-b", "main", this.repo], this.options);
    await run(["git", "-C", this.repo, "commit", "--allow-empty", "-m", "Begin"], this.options);
    await this.vincent("daemon", "start");
    await this.vincent("project", "add", this.repo);
  }

  vincent(...args: string[]): Promise<string> {
    return run([this.program, ...args], this.options);
  }

  /** Gives the task's id once it has finished, or needs a person. */
  async runTask(workflow: string, ...flags: string[]): Promise<string> {
    const add = ["--project", this.repo, "--workflow", workflow, "--title", `Try ${workflow}`];
    const id = String(JSON.parse(await this.vincent("task", "add", ...add, ...flags, "--json")).id);
    await new Deno.Command(this.program, { args: ["task", "wait", id], ...this.options }).output();
    return id;
  }

  write(name: string, content: string | Uint8Array): void {
    const path = join(this.root, name);
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeFileSync(
      path,
      typeof content === "string" ? new TextEncoder().encode(content) : content,
    );
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.vincent("daemon", "stop", "--force");
    Deno.removeSync(this.root, { recursive: true });
  }
}
