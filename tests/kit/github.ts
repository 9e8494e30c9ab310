import { startApp } from "./app.ts";
import { answerGh } from "./github/gh.ts";
import { Hub, REPO } from "./github/hub.ts";
import { answerRest, TOKEN } from "./github/rest.ts";
import { writeFile } from "./installation.ts";

export { REPO, TOKEN };

/** A `gh` that has the stand-in answer for it. */
const GH =
  `const stdin = Deno.args.includes("-") ? await new Response(Deno.stdin.readable).text() : "";
const body = JSON.stringify({ args: Deno.args, stdin });
const response = await fetch(Deno.env.get("VINCENT_GITHUB_API_URL") + "/gh", { method: "POST", body });
const { stdout = "", stderr, code = 0 } = await response.json();
await new Blob([stderr ?? stdout]).stream().pipeTo(Deno[stderr ? "stderr" : "stdout"].writable);
Deno.exit(code);`;

/**
 * An app whose project's origin is `REPO` on a stand-in, `app.github`, reached `via` "token" or
 * "gh". Git's own traffic goes to a bare repository.
 */
export async function startGitHubApp({ via = "token", ...options } = {}) {
  const github = new GitHubStandIn(via);
  let app;
  try {
    app = await startApp({ ...options, env: { ...github.env, ...options.env } });
  } catch (error) {
    await github[Symbol.asyncDispose]();
    throw error;
  }
  const disposeApp = app[Symbol.asyncDispose].bind(app);
  app[Symbol.asyncDispose] = () => disposeApp().finally(() => github[Symbol.asyncDispose]());
  github.host(app);
  return Object.assign(app, { github });
}

/** GitHub on loopback. See `Hub` for what a test can do there. */
export class GitHubStandIn extends Hub {
  #bin = Deno.makeTempDirSync({ prefix: "vincent-gh-" });
  #server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    if (!request.url.endsWith("/gh")) return await answerRest(this, request);
    return Response.json(await answerGh(this, await request.json()));
  });

  constructor(via) {
    super();
    const script = writeFile(`${this.#bin}/gh.js`, GH);
    const deno = `exec '${Deno.execPath()}' run -A --no-config --no-lock '${script}' "$@"`;
    this.gh = writeFile(`${this.#bin}/gh`, `#!/bin/sh\n${via === "gh" ? deno : "exit 1"}\n`, 0o755);
    /** What vincent needs in its environment. */
    this.env = {
      PATH: `${this.#bin}:${import.meta.dirname}/bin:${Deno.env.get("PATH")}`,
      VINCENT_GITHUB_API_URL: `http://127.0.0.1:${this.#server.addr.port}`,
      ...via === "token" && { GITHUB_TOKEN: TOKEN },
    };
  }

  /** Becomes the origin of the installation's repository. */
  host(app) {
    const url = `https://github.com/${REPO}.git`;
    this.bare = `${app.root}/origin.git`;
    this.git = (args) => app.git(args, this.bare);
    app.git(["init", "-q", "--bare", "-b", "main", this.bare]);
    app.git(["config", `url.${this.bare}.insteadOf`, url]);
    // Whatever a test makes of the URL, git stays on this machine.
    app.git(["config", "protocol.allow", "never"]);
    app.git(["config", "protocol.file.allow", "always"]);
    app.git(["remote", "add", "origin", url]);
    app.git(["push", "-q", "origin", "main"]);
  }

  async [Symbol.asyncDispose]() {
    await this.#server.shutdown();
    await Deno.remove(this.#bin, { recursive: true });
  }
}
