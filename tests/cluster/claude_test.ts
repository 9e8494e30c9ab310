import assert from "node:assert/strict";
import { openChat } from "../kit/chat.ts";
import { writeFile } from "../kit/installation.ts";
import { agent } from "../kit/steps.ts";
import { CLIS } from "../real/kit/clis.ts";
import { ModelServer } from "../real/kit/model-server.ts";
import { lands, setCommands } from "../scenarios/landing/support.ts";
import { CLAUDE_IMAGE, GATEWAY, startOnCluster } from "./kit/cluster.ts";

const { claude } = CLIS;
const options = ["Red", "Blue"].map((label) => ({ label, description: label }));
const QUESTION = {
  tool: "AskUserQuestion",
  input: { questions: [{ question: "Which?", header: "Colour", multiSelect: false, options }] },
};

Deno.test("Claude Code edits, fails a check, asks, is told more, and lands from a pod", async () => {
  await using model = new ModelServer(GATEWAY);
  const { env } = claude.setUp({ url: model.url, programs: {} });
  await using app = await startOnCluster({
    secrets: { ...env, ANTHROPIC_API_KEY: "key-from-a-secret" },
    env: { HOST_TOKEN: "of-the-host" },
    config: { container: { image: CLAUDE_IMAGE }, environment: { set: { SET_TOKEN: "was-set" } } },
    files: { ".gitignore": "deps\nCLAUDE.local.md\n" },
  });
  // Only a pod has /vincent, so none of these passes on the host.
  const inPod = "test -d /vincent && test -e deps";
  setCommands(app, { setup: "touch deps", check: inPod });
  writeFile(`${app.repo}/.git/hooks/pre-commit`, `#!/bin/sh\n${inPod}\n`, 0o755);
  writeFile(`${app.repo}/CLAUDE.local.md`, "A private instruction\n");
  model.script(
    claude.write("answer.txt", "41\n"),
    { say: "I wrote 41." },
    QUESTION,
    claude.shell(`echo 42 > answer.txt; vincent status listening
      until cat "$(git rev-parse --git-dir)"/vincent-files/*/* 2>/dev/null; do sleep 0.2; done`),
    claude.shell('echo "[$HOST_TOKEN|$SET_TOKEN] $ANTHROPIC_API_KEY"'),
    { say: "It is 42 now." },
  );
  const check = `grep -qx 42 answer.txt || { echo "found $(cat answer.txt)"; exit 1; }`;
  const task = await app.addTask({
    steps: [agent("fix", "Write the answer.", { check, max_retries: 1, on_input: "require" })],
  });

  await task.reaches("awaiting_input");
  assert.equal(task.read("answer.txt"), "41\n");
  assert.ok(app.cutConnections() > 0);
  await app.json(["task", "answer", task.id, "--answer", "1=Chartreuse"]);
  await app.says(task, "listening");
  await task.say("Mind the note.", { files: [await app.upload("note.txt", "An attached note")] });
  await task.reaches("done");
  const history = ["__setup succeeded", "fix failed check_failed", "fix succeeded"];
  assert.deepEqual(await task.history(), history);
  for (
    const heard of [
      "A private instruction",
      "found 41",
      "Chartreuse",
      "Mind the note.",
      "An attached note",
      "[|was-set]",
    ]
  ) {
    assert.ok(model.requests.at(-1).includes(heard), heard);
  }
  const shown = await app.cli(["task", "transcript", task.id, "--raw"]);
  assert.match(shown.stdout, /\[masked ANTHROPIC_API_KEY\]/, shown.stderr);
  assert.doesNotMatch(shown.stdout, /key-from-a-secret/);
  const [pod] = await app.pods();
  const exposed = JSON.stringify(pod) + Deno.readTextFileSync(`${app.scratch}/kubectl.log`);
  assert.doesNotMatch(exposed, /key-from-a-secret|of-the-host|was-set/);
  assert.equal(await app.inPodOf(task, "id -u; ls /var/run/secrets 2>/dev/null; :"), "1000\n");

  // The next pod has the session, its setup again, and the message that went with this one.
  model.script(claude.shell("kill 1; sleep 600"), { say: "Renamed." });
  await task.say("Rename it.");
  await task.reaches("done");
  assert.ok((await task.history()).includes("follow-up interrupted pod_lost"));
  model.script({ say: "I remember." });
  const chat = await openChat(task);
  await chat.say("What did you write?");
  await chat.act("close");
  assert.match(model.requests.at(-1), /Chartreuse[^]*Rename it[^]*What did you write/);
  assert.equal(model.requests.at(-1).match(/Rename it/g).length, 1);

  await lands(task);
  assert.equal(app.git(["show", "main:answer.txt"]), "42");
  assert.ok((await task.history()).includes("__hook succeeded"));
  await task.act("archive");
  await app.noPodIsLeft();
});
