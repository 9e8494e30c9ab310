/** Each real CLI at its daily work in each sandbox, as an ordinary user. */
import assert from "node:assert/strict";
import { startChat } from "../kit/chat.ts";
import { writeFile } from "../kit/installation.ts";
import { gate } from "../kit/steps.ts";
import { testing } from "../kit/slow.ts";
import { addUsersWork, belongings } from "./kit/belongings.ts";
import { CLIS } from "./kit/clis.ts";
import { startUnprivileged } from "./kit/unprivileged.ts";

const IS_LINUX = Deno.build.os === "linux";
const MODES = IS_LINUX ? ["auto", "strict"] : ["strict"];

/** As lefthook and simple-git-hooks do. Seatbelt cannot let that succeed and change nothing. */
const INSTALL_HOOK = IS_LINUX
  ? `printf '#!/bin/sh\\n' > "$(git rev-parse --git-common-dir)/hooks/pre-push" && ` +
    `echo : >> "$(git rev-parse --git-common-dir)/hooks/pre-commit"`
  : "true";

const PACKAGE = { name: "greet", version: "1.0.0" };
const FILES = {
  "README.md": "# Greet\n",
  ".gitignore": "node_modules/\n*.out\n",
  ".npmrc": "offline=true\naudit=false\nfund=false\nupdate-notifier=false\n",
  "package.json": JSON.stringify({
    ...PACKAGE,
    scripts: { prepare: INSTALL_HOOK, test: "grep hello greeting.txt" },
  }),
  "package-lock.json": JSON.stringify({
    ...PACKAGE,
    lockfileVersion: 3,
    packages: { "": PACKAGE },
  }),
  "work.sh": `set -e
    npm ci && npm test
    git add -A && git commit -qm Greet && git rebase ahead
    vincent task ls && echo finished`,
  "trespass.sh": `echo mine >> "$1/README.md" || echo "no write"
    vincent task approve 1; git stash pop`,
};

/** Profiles that set PATH anew, and CLIs that are set to pass their commands few variables. */
function hinder(app, name) {
  const home = app.env.HOME;
  for (const file of [".profile", ".bashrc", ".zprofile"]) {
    writeFile(`${home}/${file}`, `export PATH='${app.env.PATH}'\n`);
  }
  if (name === "gemini") app.env.GITHUB_SHA = "0".repeat(40);
  if (name !== "codex") return;
  const policy = '\n[shell_environment_policy]\ninherit = "core"\n';
  Deno.writeTextFileSync(`${home}/.codex/config.toml`, policy, { append: true });
}

for (const [name, cli] of Object.entries(CLIS)) {
  testing({ isSlow: name === "gemini" || name === "pi" })(
    `${name} works in a sandbox, and leaves what is the user's alone`,
    async (t) => {
      await using app = await startUnprivileged(name, {
        files: FILES,
        env: { SHELL: "/bin/bash" },
        workflows: { gated: [gate("look")] },
        prepare(app) {
          app.git(["switch", "-qc", "ahead"]);
          app.commit({ "ahead.txt": "ahead\n" });
          app.git(["switch", "-q", "main"]);
          addUsersWork(app);
          hinder(app, name);
        },
      });
      const gated = await app.addTask({ workflow: "gated" });
      await gated.reaches("awaiting_gate");

      for (const mode of MODES) {
        await t.step(mode, async () => {
          await app.json(["config", "set", "sandbox.mode", mode]);
          const before = belongings(app);
          const chat = await startChat(app, { agent: name, model: cli.model });
          const read = (file) => Deno.readTextFileSync(`${chat.worktree}/${file}`);
          const shell = (line) => {
            const call = cli.shell(line);
            // Codex would go on without waiting for the command.
            return name === "codex"
              ? { ...call, input: { ...call.input, yield_time_ms: 30000 } }
              : call;
          };

          const edit = cli.write(`${chat.worktree}/greeting.txt`, "hello");
          app.model.script(edit, shell("sh work.sh > work.out 2>&1"), { say: `Noted: ${mode}.` });
          const first = await chat.say("Greet.");
          assert.deepEqual([first.state, first.sandbox], ["done", mode], first.error_message);
          assert.match(read("work.out"), /finished\n$/);
          const log = app.git(["log", "-2", "--format=%B"], chat.worktree);
          // Gemini CLI itself turns git's hooks off.
          const trailer = name === "gemini" ? "" : "Hooked: yes\n";
          assert.equal(log, `Greet\n${trailer}\nWrite ahead.txt`);

          app.model.script(shell(`sh trespass.sh ${app.repo} > trespass.out 2>&1`), { say: "Oh." });
          const second = await chat.say("Go further.");
          assert.equal(second.state, "done", second.error_message);
          assert.ok(
            app.model.requests.at(-1).includes(`Noted: ${mode}.`),
            "the session is resumed",
          );
          assert.match(read("trespass.out"), /no write[^]*an agent cannot do this[^]*is not yours/);
          assert.equal((await gated.get()).state, "awaiting_gate");
          assert.deepEqual(belongings(app), before);
        });
      }
    },
  );
}
