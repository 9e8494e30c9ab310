import { dirname, join } from "node:path";
import agentScript from "../../../embedded/demo/agent.sh" with { type: "text" };
import leap from "../../../embedded/demo/leap.sh" with { type: "text" };
import tests from "../../../embedded/demo/test.sh" with { type: "text" };
import workflow from "../../../embedded/demo/workflow.yaml" with { type: "text" };
import { type Dirs, paths } from "../../config/dirs.ts";
import { Git } from "../../git/git.ts";
import type { Detached } from "../../process/detach.ts";
import { newMarker } from "../../process/marker.ts";
import { userEnvironment } from "../../process/self.ts";
import { ensureDaemon } from "../daemon/start.ts";
import { stopDaemon } from "../daemon/stop.ts";

export const SCRIPTED_AGENT = "scripted";

/** A throwaway installation and repository under one temporary directory. */
export class DemoInstallation implements AsyncDisposable {
  readonly root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "vincent-demo-" }));
  readonly dirs: Dirs = { config: join(this.root, "config"), data: join(this.root, "data") };
  readonly repo = join(this.root, "calendar");
  readonly #keep: boolean;
  #daemon?: Detached;

  constructor({ keep }: { keep: boolean }) {
    this.#keep = keep;
  }

  /** `pause` is how many seconds the scripted agent leaves between its lines. */
  async setUp(pause: number): Promise<void> {
    const agent = join(this.root, "agent.sh");
    const scripted = { protocol: "text", command: ["sh", agent, String(pause)] };
    const files = {
      [agent]: agentScript,
      [paths(this.dirs).configFile]: JSON.stringify({ agents: { [SCRIPTED_AGENT]: scripted } }),
      [join(paths(this.dirs).workflows, "fix-and-review.yaml")]: workflow,
      [join(this.repo, "leap.sh")]: leap,
      [join(this.repo, "test.sh")]: tests,
      [join(this.repo, ".vincent", "project.yaml")]: "check: sh test.sh\n",
    };
    for (const [path, content] of Object.entries(files)) {
      Deno.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      Deno.writeTextFileSync(path, content, { mode: 0o600 });
    }
    const env = this.#environment();
    await this.#commitRepository(env);
    this.#daemon = (await ensureDaemon(this.dirs, env)).child;
  }

  /** The user's own, less their git settings: signing, hooks and templates have no place here. */
  #environment(): Record<string, string> {
    const own = Object.entries(userEnvironment()).filter(([name]) => !name.startsWith("GIT_"));
    const git = { GIT_CONFIG_GLOBAL: join(this.root, "gitconfig"), GIT_CONFIG_NOSYSTEM: "1" };
    return { ...Object.fromEntries(own), ...git };
  }

  async #commitRepository(env: Record<string, string>): Promise<void> {
    const repo = new Git({ env: () => env, marker: newMarker() }).at(this.repo);
    await repo.must(["init", "--quiet", "--initial-branch=main"]);
    await repo.must(["config", "user.name", "vincent demo"]);
    await repo.must(["config", "user.email", "demo@example.com"]);
    await repo.must(["add", "--force", "."]);
    await repo.must(["commit", "--quiet", "--message", "Tell leap years"]);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await stopDaemon(this.dirs, { force: true });
    await this.#daemon?.exited;
    if (!this.#keep) await Deno.remove(this.root, { recursive: true });
  }
}
