import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { writeFile } from "../../kit/installation.ts";
import { agent, command, commitFile, gate } from "../../kit/steps.ts";

Deno.test("transcripts and diffs", async (t) => {
  await using app = await startApp({ agent: [{ run: "echo hi", say: "Voilà", cost: 0.5 }] });
  const edit = `${commitFile("committed")} && echo more >> README.md && printf 'a\\0\\377' > new`;
  const task = await app.addTask({
    steps: [agent("work", "Work."), command("edit", `${edit}; echo warned >&2`), gate("look")],
  });
  const { steps: [work, edited, looked] } = await task.reaches("awaiting_gate");
  const transcript = (run, query = "") => `${task.path}/steps/${run.id}/transcript?${query}`;
  const read = async (query) => {
    const { headers, body } = await app.api("GET", transcript(work, query));
    assert.equal(headers.get("content-type"), "application/x-ndjson");
    return [body, Number(headers.get("x-next-offset"))];
  };
  const whole = Deno.readTextFileSync(work.transcript_path);
  const size = Deno.statSync(work.transcript_path).size;
  const lines = whole.split(/(?<=\n)/);

  await t.step(
    "a transcript is served from an offset, or by whole lines from its end",
    async () => {
      assert.deepEqual(await read(), [whole, size]);
      assert.deepEqual(await read(`offset=${lines[0].length}`), [lines.slice(1).join(""), size]);
      assert.deepEqual(await read(`offset=${size + 9}`), ["", size]);
      const last = lines.at(-1);
      for (const tail of [1, last.length]) {
        assert.deepEqual(await read(`tail=${tail}`), [
          last,
          size,
        ]);
      }
      assert.deepEqual(await read(`tail=${last.length + 1}`), [lines.slice(-2).join(""), size]);
      assert.deepEqual(await read(`tail=${size + 9}`), [whole, size]);
      const head = await app.api("HEAD", transcript(work));
      assert.equal(head.headers.get("x-next-offset"), String(size));
    },
  );

  await t.step("normalized, it has the agent's records between the daemon's own", async () => {
    const records = await task.transcript(work.id);
    const ofType = (type) => records.find((record) => record.type === type);
    assert.deepEqual(
      [records[0], records.at(-1)],
      [lines[0], lines.at(-1)].map((l) => JSON.parse(l)),
    );
    assert.deepEqual(ofType("agent.output"), { type: "agent.output", text: "Voilà" });
    assert.deepEqual(ofType("agent.tool_use").tools, [
      { name: "Bash", summary: "echo hi", call_id: "call_1" },
    ]);
    assert.equal(ofType("agent.result").cost_usd, 0.5);
    assert.ok(!("is_error" in ofType("agent.result")));
    assert.equal((await read("format=normalized"))[1], size);
    const output = (await task.transcript(edited.id)).find(({ text }) => text === "warned");
    assert.partialDeepStrictEqual(output, {
      type: "vincent.output",
      phase: "run",
      stream: "stderr",
    });
  });

  await t.step("a line that is still being written is held back", async () => {
    Deno.writeTextFileSync(work.transcript_path, '{"type":', { append: true });
    assert.deepEqual(await read(), [whole, size]);
    assert.deepEqual(await read("tail=2"), ["", size]);
  });

  await t.step("bad parameters are 400, and a transcript that is not there 404", async () => {
    for (const query of ["offset=0&tail=1", "offset=-1", "tail=-1", "tail=x", "format=text"]) {
      await app.refused(400, "GET", transcript(work, query));
    }
    const other = await app.addTask({ paused: true });
    await app.refused(404, "GET", `${other.path}/steps/${work.id}/transcript`);
    Deno.removeSync(work.transcript_path);
    for (const run of [work, looked, { id: 99 }]) await app.refused(404, "GET", transcript(run));
    assert.equal((await app.refused(409, "GET", `${other.path}/diff`)).details, undefined);
  });

  await t.step(
    "a diff applies to the base, with every change and the index left alone",
    async () => {
      const status = () => app.git(["status", "--porcelain"], task.worktree);
      const before = status();
      app.commit({ "later.txt": "on main\n" });

      const response = await app.fetch(`${task.path}/diff`);

      assert.equal(response.headers.get("content-type"), "text/plain; charset=utf-8");
      app.git(["apply", writeFile(`${app.scratch}/patch`, await response.bytes())]);
      for (const name of ["committed", "README.md", "new"]) {
        const [applied, made] = [app.repo, task.worktree].map((d) =>
          Deno.readFileSync(`${d}/${name}`)
        );
        assert.deepEqual(applied, made, name);
      }
      assert.equal(Deno.readTextFileSync(`${app.repo}/later.txt`), "on main\n");
      assert.equal(status(), before);
    },
  );

  await t.step("by lane, a task without lanes is all remainder", async () => {
    const own = { lane_id: "", child_task_id: 0, merge_commit: "", remainder: true };
    const { sections } = await app.ok("GET", `${task.path}/diff?by=lane`);
    assert.deepEqual(sections, [{ ...own, diff: await task.diff() }]);
    await app.refused(400, "GET", `${task.path}/diff?by=file`);
  });

  await t.step("a worktree that has vanished is made again for its diff", async () => {
    Deno.removeSync(task.worktree, { recursive: true });
    assert.match(await task.diff(), /b\/committed/);
  });
});
