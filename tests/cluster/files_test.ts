import assert from "node:assert/strict";
import { exists } from "../kit/files.ts";
import { writeFile } from "../kit/installation.ts";
import { command } from "../kit/steps.ts";
import { until } from "../kit/wait.ts";
import { script, SH_AGENT } from "../places/contract.ts";
import { IMAGE, startOnCluster } from "./kit/cluster.ts";

const once = (id, run, more) => command(id, run, { max_retries: 0, ...more });
const waitFor = (name) => `until [ -e /tmp/${name} ]; do sleep 0.1; done`;

Deno.test("the local worktree is the truth", async (t) => {
  const spread = {
    ...{ maxSkew: 1, topologyKey: "kubernetes.io/hostname", whenUnsatisfiable: "DoNotSchedule" },
    labelSelector: { matchLabels: { "app.kubernetes.io/managed-by": "vincent" } },
  };
  const resolve = "git diff --name-only --diff-filter=U | grep -x test.txt && echo both > test.txt";
  const edit = `cat >/dev/null; ${resolve} || echo task > test.txt; echo done`;
  const agents = { ...SH_AGENT, editor: { command: ["sh", "-c", edit], protocol: "text" } };
  await using app = await startOnCluster({
    config: { agents, max_parallel_tasks: 1, container: { image: "", runtime: "docker" } },
    spec: { topologySpreadConstraints: [spread] },
    files: { ".gitignore": ".env\n", ".worktreeinclude": ".env\n", "test.txt": "guarded\n" },
  });
  const add = (steps, more) => app.addTask({ runtime: "kubernetes", image: IMAGE, steps, ...more });

  await t.step("a fan-out spreads over both nodes, past the local slots, and merges", async () => {
    const lanes = ["a", "b"].map((id) => ({
      id,
      steps: [
        once(
          id,
          `vincent status on; ${waitFor("go")}; touch ${id}; git add ${id}; git commit -qm ${id}`,
        ),
      ],
    }));
    const task = await add([
      { id: "split", type: "fan_out", lanes },
      once("joined", "test -d /vincent && cat a b"),
    ]);
    const children = await task.lanes(2);
    await Promise.all(children.map((lane) => app.says(lane, "on")));
    assert.equal(new Set((await app.pods()).map(({ spec }) => spec.nodeName)).size, 2);
    await Promise.all(children.map((lane) => app.inPodOf(lane, "touch /tmp/go")));
    await task.reaches("done");
    assert.ok(exists(`${task.worktree}/a`) && exists(`${task.worktree}/b`));
  });

  await t.step("a group, a person, a take-back and the host all change one worktree", async () => {
    writeFile(`${app.repo}/.env`, "PORT=1\n");
    const members = [
      once("quick", "echo quick > quick; echo MORE=2 >> .env; touch soon-ignored"),
      once("slow", `echo slow > slow; echo pod > both; vincent status on; ${waitFor("go")}`),
    ];
    const cheat = "if [ -e tried ]; then grep guarded test.txt; else touch tried; : > test.txt; fi";
    const task = await add([
      { id: "group", type: "parallel", steps: members },
      script("cheat", `${cheat}; exit\n`, { protect: ["test.txt"], max_retries: 1 }),
      once("ignore", "echo soon-ignored >> .gitignore"),
      once("outside", "test ! -d /vincent && echo host > host", { where: "host" }),
      once("see", "cat quick slow both mine host soon-ignored"),
    ]);
    await app.says(task, "on");
    for (const name of ["mine", "both"]) writeFile(`${task.worktree}/${name}`, "person\n");
    await app.inPodOf(task, "touch /tmp/go");
    await task.reaches("done");
    const seen = (await task.steps()).at(-1).result_summary.trim().split("\n");
    assert.deepEqual(seen, ["quick", "slow", "person", "person", "host"]);
    assert.deepEqual([task.read(".env"), task.read("soon-ignored")], ["PORT=1\nMORE=2\n", ""]);
    const secret = app.git(["hash-object", ".env"]);
    assert.throws(() => app.git(["cat-file", "-e", secret]));
  });

  await t.step(
    "a shallow, sparse clone with a submodule works, and a cancel ends a run",
    async () => {
      const origin = app.makeRepo("origin", { "in/a": "a\n", "out/b": "b\n" });
      const library = app.makeRepo("library", { code: "shared\n" });
      app.git(["config", "--global", "protocol.file.allow", "always"]);
      app.git(["submodule", "add", "-q", library, "in/lib"], origin);
      app.commit({}, origin);
      app.git(["tag", "-am", "One", "v1"], origin);
      const path = `${app.root}/untidy 'clone'`;
      app.git(["clone", "-q", "--depth=1", "--sparse", `file://${origin}`, path]);
      app.git(["sparse-checkout", "set", "in"], path);
      const { id: project_id } = await app.ok("POST", "/v1/projects", { path });
      const work = `git describe > in/a; cat in/lib/code >> in/a; git commit -qam Work
      echo edited > out/b; vincent status on; sleep 600`;
      const task = await add([once("work", work)], { project_id });
      await app.says(task, "on");
      await task.act("cancel");
      await until("its work", () => exists(`${task.worktree}/out/b`));
      assert.doesNotMatch(await app.inPodOf(task, "ps"), /sleep 600/);
      await until(
        "its commit",
        () => app.git(["log", "--format=%s"], task.worktree).includes("Work"),
      );
      assert.equal(task.read("in/a"), "v1\nshared\n");
      await task.act("archive", { force: true });
      assert.deepEqual(
        app.git(["diff", "--name-only", "main", (await task.get()).branch_name], path),
        "in/a",
      );
    },
  );

  await t.step("a sync's conflict is resolved in the pod", async () => {
    const task = await add([script("edit", "Edit it.", { agent: "editor" })]);
    await task.reaches("done");
    app.commit({ "test.txt": "base\n" });
    await task.act("sync", { resolve: true });
    await task.reaches("done");
    assert.equal(app.git(["show", "HEAD:test.txt"], task.worktree), "both");
    assert.equal(app.git(["rev-parse", "HEAD^2"], task.worktree), app.git(["rev-parse", "main"]));
  });

  await t.step("no hook, setting, other branch or path in .git comes back", async () => {
    const main = app.git(["rev-parse", "main"]);
    const meddle = `d=$(git rev-parse --git-dir); mkdir -p $d/hooks; : > $d/hooks/post-merge
      git config alias.mine status; git commit -qm Mine --allow-empty; git branch -f main; git tag mine`;
    const smuggle =
      `touch work; inner=$(printf '100644 blob %s\\tconfig\\n' $(echo x | git hash-object -w --stdin) | git mktree)
      tree=$(printf '040000 tree %s\\t.git\\n' $inner | git mktree)
      git update-ref HEAD $(git commit-tree -p HEAD -m Smuggled $tree)`;
    const task = await add([once("meddle", meddle), once("smuggle", smuggle)]);
    assert.match((await task.blocks("container_unavailable")).block_detail, /was refused.*\.git/);
    assert.equal(app.git(["log", "-1", "--format=%s"], task.worktree), "Mine");
    assert.deepEqual([app.git(["rev-parse", "main"]), app.git(["tag"])], [main, ""]);
    assert.doesNotMatch(app.git(["config", "--list"], task.worktree), /alias/);
    assert.ok(!exists(`${app.repo}/.git/hooks/post-merge`));

    // The work that came with it is not dropped.
    await task.act("retry");
    assert.match((await task.blocks("container_unavailable")).block_detail, /The pod is kept/);
    await app.inPodOf(task, `cd ${task.worktree} && git update-ref HEAD HEAD^`);
    await task.act("skip");
    await task.reaches("done");
    assert.deepEqual([task.read("work"), (await task.steps()).length], ["", 3]);
  });
});
