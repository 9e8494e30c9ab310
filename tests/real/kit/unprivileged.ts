import assert from "node:assert/strict";
import { App, bringUp } from "../../kit/app.ts";
import { copyProgram } from "../../kit/files.ts";
import { launch, PROGRAM } from "../../kit/program.ts";
import { setUpCli } from "./setup.ts";

/** Not `nobody`, who in a sandbox seems to own all that is root's. */
const USER = 1;

/** Goes before a command, to run it as the installation's user. */
export const AS_USER = Deno.uid() === 0
  ? ["setpriv", `--reuid=${USER}`, `--regid=${USER}`, "--clear-groups"]
  : [];

/** As `startApp`, but never as root. `prepare` may add files first; `more` are folders to own too. */
export function startAsUser({ prepare, more = [], ...options }) {
  const isRoot = Deno.uid() === 0;
  return bringUp(new (isRoot ? UsersApp : App)(options), async (app) => {
    await prepare?.(app);
    if (isRoot) await app.handOver(more);
  });
}

/**
 * As `startWithCli`, for an agent that calls `vincent`. Claude Code will not run full-auto as root,
 * and as another user it could not read a root daemon's files, so all of it is one ordinary user's.
 */
export async function startUnprivileged(name, options = {}) {
  await using stack = new AsyncDisposableStack();
  const cli = stack.use(await setUpCli(name, { dropsRoot: false }));
  const app = await startAsUser({
    ...options,
    config: { ...options.config, agents: { [name]: cli.setting } },
    env: { ...cli.env, ...options.env },
    more: [cli.home],
  });
  stack.defer(app[Symbol.asyncDispose].bind(app));
  const owned = stack.move();
  return Object.assign(app, {
    model: cli.model,
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  });
}

class UsersApp extends App {
  async handOver(more) {
    assert.equal(
      PROGRAM.argv.length,
      1,
      "as root this needs the executable: use deno task test:real",
    );
    this.env.XDG_CACHE_HOME = `${this.env.HOME}/.cache`;
    copyProgram(PROGRAM.argv[0], `${this.root}/vincent`);
    const args = ["-hR", `${USER}:${USER}`, this.root, ...more];
    assert.ok((await new Deno.Command("chown", { args }).output()).success);
  }

  spawn(args, { cwd = this.repo, env, stdin } = {}) {
    const argv = [...AS_USER, `${this.root}/vincent`, ...args.map(String)];
    return launch(argv, { cwd, env: { ...this.env, ...env }, stdin });
  }

  git(args, cwd) {
    return super.git(["-c", `safe.directory=${cwd ?? this.repo}`, ...args], cwd);
  }
}
