/** The machine's own sandbox: bubblewrap, or on macOS Seatbelt. */
import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { openChat } from "../kit/chat.ts";
import { exists, namesIn } from "../kit/files.ts";
import { writeFile } from "../kit/installation.ts";
import { agent, command, waitFor } from "../kit/steps.ts";
import { until } from "../kit/wait.ts";
import { addUsersWork, belongings } from "./kit/belongings.ts";
import { startAsUser } from "./kit/unprivileged.ts";

const IS_LINUX = Deno.build.os === "linux";
const onLinux = { ignore: !IS_LINUX };

/** Its prompt is a shell script. */
const agents = { sh: { command: ["/bin/sh"], protocol: "text" } };
const script = (id, text, more) => agent(id, text, { agent: "sh", max_retries: 0, ...more });

/** Has an agent try each line, and holds it to whether that should succeed. */
async function assertTries(app, expected, sandbox) {
  const lines = Object.keys(expected);
  const text = lines.map((line, n) => `(${line}) > $SCRATCH/out-${n} 2>&1 < /dev/null; echo $?`);
  const task = await app.addTask({
    defaults: { sandbox },
    steps: [script("try", text.join("\n"))],
  });
  await task.reaches("done");
  const codes = (await task.steps())[0].result_summary.split("\n");
  for (const [n, line] of lines.entries()) {
    const said = Deno.readTextFileSync(`${app.scratch}/out-${n}`);
    assert.equal(codes[n] === "0", expected[line], `${line}\n${said}`);
  }
  return task;
}

const IN_ANY_SANDBOX = {
  "echo x > $VINCENT_PROJECT_PATH/README.md": false,
  "touch $SCRATCH/../linked/new": false,
  "touch $SCRATCH/../other/new": false,
  "touch $SCRATCH/../other/.git/hooks/pre-push": false,
  "cat ../1/README.md": true,
  "touch ../1/new": false,
  "echo >> $HOME/.gitconfig": false,
  "echo >> $VINCENT_CONFIG_DIR/config.yaml": false,
  "touch $VINCENT_CONFIG_DIR/workflows/new.yaml": false,
  "touch $VINCENT_DATA_DIR/bin/new": false,
  "touch $VINCENT_DATA_DIR/new": false,
  "mkdir -p $VINCENT_DATA_DIR/trigger-proposals/1": false,
  "cat $VINCENT_DATA_DIR/token": false,
  "cat $VINCENT_DATA_DIR/vincent.db": false,
  "cat $VINCENT_DATA_DIR/vincent.db-wal": false,
  "cat $VINCENT_DATA_DIR/transcripts/1/*": false,
  "grep kept $SCRATCH/vincent-backup-*": false,
  "grep secret $HOME/private/key": false,
  "grep secret $HOME/private.txt": false,
  "cat $VINCENT_DATA_DIR/transcripts/$VINCENT_TASK_ID/*": true,
  "touch $VINCENT_DATA_DIR/trigger-proposals/$VINCENT_TASK_ID/manifest.json": true,
  "vincent status working && vincent daemon status": true,
  "vincent scratch write $$.md --if-version new -- Noted && cat $VINCENT_DATA_DIR/scratch/1/$$.md":
    true,
  "touch new && git add new && git stash && git stash pop && git commit -m New": true,
  "git log -1 | grep Hooked": true,
  "git gc --quiet --prune=now && git -C ../1 status": true,
  "mktemp && mkdir -p $HOME/.cache/tool $HOME/.npm/_cacache $HOME/opened/new": true,
};

Deno.test("what an agent can read and write", async (t) => {
  await using app = await startAsUser({
    prepare(app) {
      const sandbox = { writable: ["~/opened"], hidden: ["~/private", "~/private.txt"] };
      app.configure({ agents, sandbox, backup: { dir: app.scratch } });
      addUsersWork(app);
      app.makeRepo("other");
      for (const name of ["private/key", "private.txt", ".ssh/id", ".codex/auth.json"]) {
        writeFile(`${app.home}/${name}`, "secret\n");
      }
      writeFile(`${app.scratch}/vincent-backup-20260101T000000Z.tar.gz`, "kept");
      writeFile(`${app.root}/hooks/post-commit`, "#!/bin/sh\ntouch $SCRATCH/hooked\n", 0o755);
      writeFile(`${app.root}/linked-hook`, "#!/bin/sh\n", 0o755);
      Deno.symlinkSync(`${app.root}/linked-hook`, `${app.root}/hooks/pre-push`);
      app.writeWorkflow("first", [command("a", "true")]);
    },
  });
  await app.ok("POST", "/v1/projects", { path: `${app.root}/other` });
  await (await app.addTask({ workflow: "first" })).reaches("done");
  const theirs = () => belongings(app, `${app.root}/other`, `${app.root}/hooks`);
  const before = theirs();

  await t.step({
    name: "auto, by default",
    ...onLinux,
    async fn() {
      const task = await assertTries(app, {
        ...IN_ANY_SANDBOX,
        "touch $HOME/new && cat $HOME/.ssh/id": true,
        "cd $VINCENT_PROJECT_PATH/.git/hooks && mv pre-commit old && echo : > pre-commit": true,
      });
      assert.match((await app.cli(["task", "show", task.id])).stdout, /^sandbox +auto: /m);
      assert.match((await app.cli(["doctor"])).stdout, /SANDBOX\n +mode +auto: .*\n.*bwrap/);
    },
  });

  await t.step("strict", async () => {
    const task = await assertTries(app, {
      ...IN_ANY_SANDBOX,
      "touch $HOME/newer": false,
      "cat $HOME/.ssh/id": false,
      "cat $HOME/.codex/auth.json": false,
    }, { mode: "strict" });
    assert.equal((await task.steps())[0].sandbox, "strict");
  });

  await t.step("a workflow opens what is hidden, or turns the sandbox off", async () => {
    const opened = { mode: "strict", writable: ["~/.ssh", "~/private"] };
    await assertTries(app, { "cat $HOME/.ssh/id $HOME/private/key": true }, opened);
    const task = await assertTries(app, { "test -s $VINCENT_DATA_DIR/token": true }, {
      mode: "off",
    });
    assert.equal((await task.steps())[0].sandbox, "off");
  });

  await t.step("nothing of the user's has changed", () => assert.deepEqual(theirs(), before));

  await t.step({
    name: "hooks under core.hooksPath run, and can be replaced to no effect",
    ...onLinux,
    async fn() {
      const setting = `[core]\nhooksPath = ${app.root}/hooks\n`;
      Deno.writeTextFileSync(`${app.home}/.gitconfig`, setting, { append: true });
      const before = theirs();
      await assertTries(app, {
        "git commit --allow-empty -m A && test -e $SCRATCH/hooked": true,
        "cd $SCRATCH/../hooks && echo : >> pre-push && rm post-commit && touch pre-commit": true,
      });
      assert.deepEqual(theirs(), before);
      assert.deepEqual(namesIn(`${app.dataDir}/running`), []);
    },
  });
});

Deno.test("ssh accepts settings that are root's", { ignore: Deno.uid() !== 0 }, async () => {
  await using app = await startAsUser({ config: { agents } });
  writeFile(`${app.home}/.ssh/config`, `Include ${app.scratch}/*.conf\n`);
  writeFile(`${app.scratch}/site.conf`, "Port 2217\n");
  await assertTries(app, { "ssh -F $HOME/.ssh/config -G example | grep 'port 2217'": true });
});

Deno.test("strict covers checks and a landing's, and commands stay outside", async () => {
  const probe = 'touch "$HOME/$VINCENT_STEP_ID" || true';
  await using app = await startApp({
    config: { agents, sandbox: { mode: "strict" } },
    files: { ".vincent/project.yaml": `check: ${JSON.stringify(`touch $SCRATCH/ran; ${probe}`)}` },
  });
  const task = await app.addTask({
    steps: [
      script("work", "touch new", { check: probe }),
      command("checked", "true", { check: probe }),
      command("plain", probe),
    ],
  });
  await task.reaches("done");
  await app.json(["task", "land", task.id]);
  assert.ok(exists(`${app.scratch}/ran`));
  assert.deepEqual(namesIn(app.home).filter((name) => !name.startsWith(".")), ["plain"]);
  const recorded = (await task.steps()).filter((run) => run.sandbox).map((run) => run.step_id);
  assert.deepEqual(recorded, ["work", "checked", "__land"]);
});

Deno.test("a restricted task is strict, whatever its workflow says", onLinux, async () => {
  const probe = 'touch "$HOME/new" || true';
  await using app = await startApp({ agent: [{ run: probe }] });
  const task = await app.addTask({
    restricted: true,
    defaults: { sandbox: { mode: "off" } },
    steps: [agent("work", "Work.", { check: probe })],
  });
  await task.reaches("done");
  const turn = await (await openChat(task)).say("More.");
  assert.deepEqual([(await task.steps())[0].sandbox, turn.sandbox], ["strict", "strict"]);
  assert.ok(!exists(`${app.home}/new`));
});

Deno.test("an agent's processes live and end as they do outside", async (t) => {
  await using app = await startAsUser({
    config: { agents, sandbox: { mode: IS_LINUX ? "auto" : "strict" } },
  });
  const isAlive = (name) => {
    const args = ["-o", "stat=", "-p", Deno.readTextFileSync(`${app.scratch}/${name}`).trim()];
    const { stdout } = new Deno.Command("ps", { args }).outputSync();
    return /^\s*[^Z\s]/.test(new TextDecoder().decode(stdout));
  };
  const hang = async (name, more) => {
    const text = `trap 'sleep 0.2; touch $SCRATCH/${name}-tidied; exit' TERM
      sleep 600 & echo $! > $SCRATCH/${name}.part; mv $SCRATCH/${name}.part $SCRATCH/${name}; wait`;
    const task = await app.addTask({ steps: [script("work", text, more)] });
    await until("the agent to start", () => exists(`${app.scratch}/${name}`));
    return task;
  };
  const assertEnded = (name) =>
    until("the agent to end", () => exists(`${app.scratch}/${name}-tidied`) && !isAlive(name));

  await t.step("its exit code is kept, and a later step reaches its server", async () => {
    const server = `(${waitFor("ask")}; touch answer) > /dev/null 2>&1 & echo $! > pid; exit 7`;
    const task = await app.addTask({
      steps: [
        script("serve", server, { allow_failure: true }),
        command(
          "ask",
          "kill -0 $(cat pid); touch $SCRATCH/ask\nuntil [ -e answer ]; do sleep 0.02; done",
        ),
      ],
    });
    await task.reaches("done");
    assert.equal((await task.steps())[0].exit_code, 7);
  });

  await t.step("a cancel gives it time to tidy up", async () => {
    await (await hang("canceled")).act("cancel");
    await assertEnded("canceled");
  });

  await t.step("so does a timeout", async () => {
    await (await hang("late", { timeout: "2s" })).blocks("timeout");
    await assertEnded("late");
  });

  await t.step("so does recovery from a crash", async () => {
    const task = await hang("crashed");
    await task.act("pause");
    await app.crashAndRestart();
    await assertEnded("crashed");
  });
});

Deno.test("a data directory reached through links serves as well", onLinux, async () => {
  await using app = await startAsUser({
    config: { agents },
    prepare(app) {
      for (const name of ["real", "disk/worktrees", "disk/transcripts"]) {
        Deno.mkdirSync(`${app.root}/${name}`, { recursive: true });
      }
      Deno.symlinkSync("real", app.dataDir);
      for (const name of ["worktrees", "transcripts"]) {
        Deno.symlinkSync(`../disk/${name}`, `${app.dataDir}/${name}`);
      }
    },
  });
  await assertTries(app, {
    'cd "$VINCENT_WORKTREE" && git commit --allow-empty -m A && vincent status working': true,
    "cat $VINCENT_DATA_DIR/transcripts/1/*": true,
    "cat $SCRATCH/../real/token": false,
  });
});

Deno.test("in worktree_dir too, an agent writes only to its own worktree", onLinux, async () => {
  await using app = await startApp({ config: { agents } });
  await app.ok("PATCH", "/v1/config", { worktree_dir: `${app.home}/trees` });
  await assertTries(app, { "touch new": true });
  await assertTries(app, {
    "touch new && git add new && git commit -m New": true,
    "cat ../1/new": true,
    "touch ../1/other": false,
    "mkdir ../../landings/1": false,
  });
});
