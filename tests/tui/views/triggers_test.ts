import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { exists } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { openTui } from "../../kit/tui.ts";
import { CREATE, ON, TriggerHandle } from "../../triggers/support.ts";

const polling = (script) => (
  { source: { type: "command", project: 1, poll_interval: "1h", command: ["sh", "-c", script] } }
);

const SCREENS = {
  60: /ID +STATE +SOURCE +POLL +FIRED\n❯ dying +failing +command +failed \d+[sm] ago\n/,
  140: /❯ dying +failing +command +create_task +repo +failed \d+[sm] ago\n/,
};

Deno.test("the Triggers view", async (t) => {
  await using app = await startApp(ON);
  await using tui = await openTui(app);
  const edit = (script) => {
    writeFile(`${app.scratch}/editor`, `#!/bin/sh\n${script}\n`, 0o755);
    tui.press("e");
  };
  tui.press("4");
  await tui.shows("No triggers yet.");
  const dying = new TriggerHandle(app, "dying", polling("echo no token >&2; exit 3"));
  const feed = new TriggerHandle(app, "feed", { enabled: false, ...polling(`echo '{"id":"a"}'`) });
  const hook = new TriggerHandle(app, "hook");
  await dying.polled((poll) => poll.error);
  for (let time = 0; time < 3; time++) await hook.push({ id: "e1" });

  for (const [columns, screen] of Object.entries(SCREENS)) {
    await t.step(`shows poll health and the ledger in ${columns} columns`, async () => {
      await using tui = await openTui(app, { columns: Number(columns) });
      tui.press("4");
      await tui.shows(screen);
      await tui.shows("The last poll failed: exit status 3: no token");
      tui.press("end", "enter");
      await tui.shows(
        /AGE +OUTCOME +TIMES +TASK +EVENT.*\n❯ +\d+[sm] +deduped +2 +e1.*\n +\d+[sm] +fired +1 +e1\n/,
      );
      tui.type("sFired\r");
      await tui.shows(/only fired\n\n.*\n❯ +\d+[sm] +fired +1 +e1\n/);
      tui.press("enter");
      await tui.shows("task 1  e1  paused");
    });
  }

  await t.step("makes dry runs, which store nothing", async () => {
    tui.press("R", "end", "r");
    await tui.shows('{"id":"sample"}');
    tui.type('\x15{"id": "e2"\r');
    await tui.shows("Give one JSON object");
    tui.press("esc");
    await tui.hides("Give one JSON object");
    tui.press("r");
    tui.type("}\r");
    await tui.shows(/hook {2}event e2\n.*outcome: fired — a dry run/s);
    tui.press("up", "r");
    await tui.shows("Dry run: 1 of 1 event would fire.");
    assert.deepEqual(await hook.ledger(), ["e1 fired", "e1 deduped"]);
    assert.deepEqual(await feed.ledger(), []);
  });

  await t.step("shows a trigger that cannot fire as such, in its dry run and ledger", async () => {
    const lost = new TriggerHandle(app, "lost", { action: { ...CREATE, workflow: "absent" } });
    await lost.push({ id: "e1" });
    tui.press("R", "end");
    await tui.shows(/❯ lost +cannot fire.*Workflow "absent" not found\. Workflows go by/s);
    tui.press("r", "enter");
    await tui.shows(
      /outcome: refused — workflow "absent" not found\n +hint: .*the workflows' view/,
    );
    tui.press("enter");
    await tui.shows(/refused +e1 +Workflow "absent" not found\./);
    Deno.removeSync(lost.file);
    tui.press("esc");
    await tui.hides("cannot fire");
    tui.press("up");
  });

  await t.step("loads a ledger's older rows at its end", async () => {
    const many = new TriggerHandle(app, "many", polling(`seq 130 | sed 's/.*/{"id": &}/'`));
    await many.polled();
    tui.press("R", "end", "enter");
    await tui.shows("older ones load at the end");
    tui.press("end");
    await tui.hides("older ones load at the end");
    tui.press("end");
    await tui.shows(/❯ +\S+ +seeded +1 /);
    Deno.removeSync(many.file);
    tui.press("esc");
    await tui.shows("❯ hook");
    tui.press("up");
  });

  await t.step("writes no edit that is invalid or unconfirmed, and loses none", async () => {
    const before = Deno.readTextFileSync(feed.file);
    edit(`printf '# mine\\non_fire: creat' >> "$1"`);
    await tui.shows(/✗ not saved: line \d+: on_fire/);
    edit('echo e >> "$1"');
    await tui.shows("on_fire: create. Agents will start, and spend, without approval.");
    tui.press("n");
    await tui.shows(/✗ not saved\n/);
    assert.equal(Deno.readTextFileSync(feed.file), before);
    edit("true");
    tui.press("y");
    await tui.shows("✓ Saved feed");
    assert.equal(Deno.readTextFileSync(feed.file), `${before}# mine\non_fire: create\n`);
  });

  await t.step("does not overwrite a file that changed during the edit", async () => {
    edit(`echo '# ours' >> "$1"; echo '# theirs' >> '${feed.file}'`);
    await tui.shows(/# ours.*has\s+changed\s+since/s);
    assert.match(Deno.readTextFileSync(feed.file), /create\n# theirs\n$/);
  });

  await t.step("names every danger before enabling, and each as it is chosen", async () => {
    tui.press("p");
    await tui.shows(/Enable feed\?\n +enabled: true\. .*\n +on_fire: create\./);
    assert.equal((await feed.get()).enabled, false);
    tui.press("y");
    await tui.shows(/❯ feed +armed/);
    tui.choose("how its work starts");
    tui.type("permission\rworkflow\r");
    await tui.shows("Outside text may reach agents");
    tui.press("y", "p");
    await tui.shows(/❯ feed +disabled.*starts at once, and runs unrestricted/s);
  });

  await t.step("switches them all off, and deletes one", async () => {
    tui.press("s", "y", "D", "y");
    await tui.shows(/all off; s switches on.*hook +disarmed.*✓ Deleted feed/s);
    assert.ok(!exists(feed.file));
    tui.press("s");
    await tui.shows("These will act with nobody watching: dying, hook");
    tui.press("n");
  });

  await t.step("creates a disabled trigger for each source, or nothing", async () => {
    tui.type("anightly\rschedule\rnever\rquick\r\r");
    await tui.shows(/\? Cron never *\n +.*\n.*discard/s);
    tui.press("ctrl+x", "esc");
    assert.ok(!exists(`${app.configDir}/triggers/nightly.yaml`));
    const answers = {
      command: "/bin/poll\r\r",
      github_issues: "\r",
      github_prs: "",
      http: "HOOK_SECRET\r",
      schedule: "\x1530 2 * * *\r",
    };
    for (const [type, typed] of Object.entries(answers)) {
      tui.type(`a\x15${type}\r${type}\r${typed}quick\r\r`);
      await tui.shows(`✓ Created ${type}.`);
      const { source_type, enabled, definition } = await app.ok("GET", `/v1/triggers/${type}`);
      assert.deepEqual([source_type, enabled, definition.action.workflow], [type, false, "quick"]);
    }
  });
});
