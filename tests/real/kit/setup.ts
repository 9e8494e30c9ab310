import { startApp } from "../../kit/app.ts";
import { writeFile } from "../../kit/installation.ts";
import { CLIS, MORE_CLIS } from "./clis.ts";
import { installAgents, installMoreAgents } from "./install.ts";
import { ModelServer } from "./model-server.ts";

/**
 * A scratch home in which the real CLI `name` talks to a model server of its own: `{model, home,
 * setting, env}`. With `subscription`, claude is logged in that way instead of by API key;
 * with `older`, it is an earlier version.
 */
export async function setUpCli(
  name,
  { subscription, older, dropsRoot = name === "claude" && Deno.uid() === 0 } = {},
) {
  const programs = { ...await installAgents(), ...name in MORE_CLIS && await installMoreAgents() };
  const model = new ModelServer();
  const home = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "vincent-test-cli-" }));
  const { setting, env, home: files } = (CLIS[name] ?? MORE_CLIS[name]).setUp({
    ...model,
    programs,
    subscription,
    older,
  });
  for (const [file, content] of Object.entries(files ?? {})) {
    writeFile(`${home}/${file}`, typeof content === "string" ? content : JSON.stringify(content));
  }
  writeFile(`${home}/.gitconfig`, "[user]\nname = Test\nemail = test@example.com\n");
  return {
    model,
    home,
    setting: dropsRoot ? { path: asNobody(setting.path, home) } : setting,
    env: {
      ...env,
      HOME: home,
      PATH: `${programs.nodeDirectory}:${Deno.env.get("PATH")}`,
      // It spares Gemini CLI a quarter of each start.
      NODE_COMPILE_CACHE: programs.compileCache,
      // Whatever else a CLI would fetch goes to the model server too, and is refused there.
      HTTPS_PROXY: model.url,
      HTTP_PROXY: model.url,
      NO_PROXY: "127.0.0.1",
    },
    async [Symbol.asyncDispose]() {
      await model[Symbol.asyncDispose]();
      await Deno.remove(home, { recursive: true });
    },
  };
}

/** A running installation whose agent `name` is the real CLI. `app.model` scripts its model. */
export async function startWithCli(name, { subscription, older, config, ...options } = {}) {
  await using stack = new AsyncDisposableStack();
  const cli = stack.use(await setUpCli(name, { subscription, older }));
  const app = await startApp({
    ...options,
    config: { ...config, agents: { [name]: cli.setting } },
    env: cli.env,
  });
  stack.defer(app[Symbol.asyncDispose].bind(app));
  // For `asNobody`, which cannot do it from inside the sandbox.
  for (const folder of ["worktrees", "landings"]) {
    Deno.mkdirSync(`${app.dataDir}/${folder}`, { recursive: true });
    Deno.chmodSync(`${app.dataDir}/${folder}`, 0o711);
  }
  const owned = stack.move();
  return Object.assign(app, {
    model: cli.model,
    agentHome: cli.home,
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  });
}

/**
 * Claude Code will not run full-auto as root. This wrapper opens the scratch directories that it
 * works in to `nobody`, and becomes that user.
 */
function asNobody(program, home) {
  const script = `#!/bin/sh
scratch=$(pwd -P | grep -o '^.*/vincent-test-[^/]*' || pwd -P | grep '/vincent-probe-') || exit 1
mkdir -p "$HOME/.claude"
chmod -fR a+rwX . "$HOME"
dir=$(pwd -P)
while [ "$dir" != "$scratch" ]; do dir=$(dirname "$dir"); chmod -f a+x "$dir"; done
TMPDIR=$HOME/.claude exec setpriv --reuid=65534 --regid=65534 --clear-groups '${program}' "$@"
`;
  return writeFile(`${home}/claude`, script, 0o755);
}
