import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { startApp } from "../kit/app.ts";
import { writeFile } from "../kit/installation.ts";
import { ended, pidIn, until } from "../kit/wait.ts";
import { CREATE, ON, PolledTrigger, TriggerHandle } from "./support.ts";

const DAY_MS = 24 * 3600_000;
const running = (...command) => ({
  source: { type: "command", project: 1, poll_interval: "1h", command },
});

Deno.test("polled and scheduled events", async (t) => {
  await using app = await startApp(ON);
  const feed = new PolledTrigger(app, "feed", {}, [{ id: "old" }, { id: "old" }, "junk"]);

  await t.step(
    "arming seeds; an invalid file keeps its place, and a disabled one does not",
    async () => {
      await feed.polled();
      feed.feed({ id: "new" });
      await feed.fired(1);
      feed.edit({ overrun: "never" });
      assert.equal((await feed.polled((poll) => poll.seeded)).ok, true);
      feed.feed({ id: "while-broken" });
      feed.edit({ overrun: undefined });
      await feed.fired(2);
      feed.edit({ enabled: false });
      await feed.polled((poll) => !poll.seeded && poll.last_poll_at === null && poll.last_fire_at);
      feed.feed({ id: "while-off" });
      feed.edit({ enabled: true });
      await feed.polled();
      assert.deepEqual((await feed.ledger()).filter((row) => !row.endsWith("deduped")), [
        "old seeded",
        "new fired",
        "while-broken fired",
        "while-off seeded",
      ]);
      assert.match(app.log(), /skipped a line.*junk/);
    },
  );

  await t.step(
    "after an upgrade, old lines with numeric ids are seeded, and not fired",
    async () => {
      const old = new PolledTrigger(app, "upgraded", {}, []);
      await old.polled();
      await app.stop();
      old.feed({ id: 1 }, { id: "while-down" });
      using db = new DatabaseSync(`${app.dataDir}/vincent.db`);
      db.exec("UPDATE trigger_state SET numbers_unseeded = 1 WHERE trigger_id = 'upgraded'");
      await app.start();
      await old.fired(1);
      old.feed({ id: 2 });
      await old.fired(2);
      const fates = (await old.ledger()).filter((row) => !row.endsWith("deduped"));
      assert.deepEqual(fates, ["1 seeded", "while-down fired", "2 fired"]);
    },
  );

  await t.step("a dry poll judges what is new and stores nothing", async () => {
    const dry = new PolledTrigger(app, "dry", { enabled: false }, [{ id: "a" }, { id: "a" }, 7]);
    const { events, ...rest } = await app.ok("POST", `${dry.path}/poll`);
    assert.deepEqual(rest, { seed: true, truncated: 0, refused: 1, cursor: "3" });
    assert.deepEqual(events.map((event) => event.outcome), ["fired", "deduped"]);
    assert.deepEqual([await dry.ledger(), (await dry.get()).poll.seeded], [[], false]);
  });

  await t.step("a dry poll's events meet each other as a real one's do", async () => {
    const second = { skip: "superseded", queue_serial: "queued", cancel_previous: "fired" };
    for (const [overrun, outcome] of Object.entries(second)) {
      const keys = { enabled: false, overrun };
      const dry = new PolledTrigger(app, `dry-${outcome}`, keys, [{ id: "a" }, { id: "b" }]);
      const { events } = await app.ok("POST", `${dry.path}/poll`);
      assert.deepEqual(
        events.map((event) => [event.outcome, event.in_flight]),
        [["fired", undefined], [outcome, undefined]],
      );
    }
  });

  await t.step("a failed poll judges nothing, and each change of health is an event", async () => {
    await using stream = await app.events("/v1/events?types=trigger.poll_changed");
    const sick = new TriggerHandle(app, "sick", running("true"));
    await sick.polled();
    const failures = [
      [["sh", "-c", `echo '{"id":"x"}'; echo no route >&2; exit 3`], /^exit status 3: no route$/],
      [["/no/such/program"], /cannot run \/no\/such\/program/],
      [["sh", "-c", "head -c 9000000 /dev/zero"], /more than 8 MiB/],
    ];
    for (const [command, error] of failures) {
      sick.edit(running(...command));
      await sick.polled((poll) => !poll.ok && error.test(poll.error));
    }
    assert.match((await app.ok("POST", `${sick.path}/poll`)).error, /8 MiB/);
    sick.edit(running("true"));
    await until("three events", () => stream.frames.length >= 3);
    assert.deepEqual(stream.frames.map(({ data }) => data.payload.ok), [true, false, true]);
    assert.deepEqual(await sick.ledger(), []);

    sick.edit(running("sh", "-c", 'echo $$ > "$SCRATCH/poll.pid"; exec sleep 50'));
    const pid = await pidIn(`${app.scratch}/poll.pid`);
    Deno.removeSync(sick.file);
    await ended(pid);
  });

  await t.step("a script beside the settings is found by its relative path", async () => {
    writeFile(`${app.configDir}/trigger-scripts/near`, `#!/bin/sh\necho '{"id":"here"}'\n`, 0o755);
    const near = new TriggerHandle(app, "near", running("trigger-scripts/near"));
    assert.equal((await near.polled((poll) => poll.last_poll_at)).error, undefined);
    assert.deepEqual(await near.ledger(), ["here seeded"]);
  });

  await t.step("old lines are counted on their rows, which filter and page", async () => {
    const path = `${app.scratch}/repeats`;
    const old = Array.from({ length: 50 }, (_, n) => `{"id": ${12345600 + n}}\n`).join("");
    writeFile(path, old);
    const action = { ...CREATE, title: '{{ .Event.id }} {{ printf "%.0f" .Event.id }}' };
    const repeats = new TriggerHandle(app, "repeats", { ...running("cat", path), action });
    await repeats.polled();
    // As floats, these two are equal.
    writeFile(path, `${old}{"id": 9007199254740992}\n{"id": 9007199254740993}\n`);
    for (let poll = 1; poll <= 4; poll++) {
      repeats.edit({ limits: { max_per_hour: 100 + poll } });
      await repeats.get();
      await until(`poll ${poll}`, async () => {
        const rows = await repeats.deliveries("deduped");
        return rows[0]?.count === poll && rows.length === (poll > 1 ? 52 : 50);
      });
    }
    const page = (query) => app.ok("GET", `${repeats.path}/deliveries?${query}`);
    const first = await page("outcome=fired&limit=1");
    const second = await page(`outcome=fired&limit=1&before=${first.next_before}`);
    assert.deepEqual(
      [first.deliveries[0].event_id, second.deliveries[0].event_id, second.next_before],
      ["9007199254740993", "9007199254740992", null],
    );
    const { title } = await app.task(first.deliveries[0].task_id).get();
    assert.equal(title, "9007199254740993 9007199254740993");
    assert.equal((await repeats.deliveries()).length, 50 + 2 + 52);
    await app.refused(400, "GET", `${repeats.path}/deliveries?outcome=fried`);

    const args = ["trigger", "ledger", "repeats", "--outcome", "deduped", "--limit", 3];
    const { stdout, stderr } = await app.cli(args);
    assert.match(stdout, /deduped +3 .*\n.*deduped +4 +\S+ +- +12345649 +Its key was used already/);
    assert.match(stderr, /--before \d+/);
    assert.match((await app.cli(["trigger", "poll", "repeats"])).stdout, /^0 of 52 events would/m);
  });

  await t.step("a burst of 200 loses none, behind refusals and across a kill", async () => {
    const action = { ...CREATE, title: "{{ .Event.title }}" };
    const burst = new PolledTrigger(app, "burst", { action });
    await burst.polled();
    const titles = Array.from({ length: 200 }, (_, n) => `Burst ${n}`);
    const blank = Array.from({ length: 20 }, (_, n) => ({ id: `blank-${n}`, title: "" }));
    burst.feed(...blank, ...titles.map((title) => ({ id: title, title })));
    await burst.fired(30);
    await app.crashAndRestart();
    await until("the whole burst", async () => {
      const { deliveries: [last] } = await app.ok("GET", `${burst.path}/deliveries?limit=1`);
      return last.event_id === "Burst 199";
    });
    const made = (await app.ok("GET", "/v1/tasks")).map((task) => task.title).reverse();
    assert.deepEqual(made.filter((title) => title.startsWith("Burst")), titles);
    assert.equal(app.log().match(/at most 20 requests/g).length, 2, "once in each daemon's run");
    burst.edit({ enabled: false });
  });

  await t.step(
    "weeks later a schedule fires once, and old rows go but not their keys",
    async () => {
      const action = { ...CREATE, title: "{{ .Event.date }} {{ lt .Event.minute 60 }}" };
      const source = { type: "schedule", project: 1, every: "24h" };
      const daily = new TriggerHandle(app, "daily", { source, action });
      await daily.polled();
      await app.stop();
      const db = new DatabaseSync(`${app.dataDir}/vincent.db`);
      db.exec(
        `UPDATE trigger_state SET cursor = CAST(cursor - ${
          7.5 * DAY_MS
        } AS INTEGER) WHERE trigger_id = 'daily';
      UPDATE trigger_deliveries SET created_at = 1, last_at = last_at - ${31 * DAY_MS}`,
      );
      db.close();
      feed.feed({ id: "new" }, { id: "old" });
      await app.start();

      const [row] = await daily.fired(1);
      assert.equal(Math.round((Date.now() - Date.parse(row.event_id)) / 3600_000), 12);
      assert.match((await app.task(row.task_id).get()).title, /^\d{4}-\d\d-\d\d true$/);
      await until("the feed", async () => (await feed.ledger()).length >= 2);
      assert.deepEqual(await feed.ledger(), ["new deduped", "old deduped"]);
      assert.equal((await daily.deliveries()).length, 1);
    },
  );

  assert.equal(app.log().match(/level=ERROR.*/g), null);
});
