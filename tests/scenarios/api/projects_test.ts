import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { exists } from "../../kit/files.ts";
import { command, commitFile, release, waitFor } from "../../kit/steps.ts";

Deno.test("projects", async (t) => {
  await using app = await startApp();
  const add = (body) => app.ok("POST", "/v1/projects", body);
  const first = `/v1/projects/${app.project.id}`;

  await t.step("a path is all that one needs", async () => {
    const { default_branch_reason, ...stored } = app.project;
    const { id: _id, created_at: _created, updated_at: _updated, ...project } = stored;
    assert.equal(default_branch_reason, "it is the usual name, and no remote says otherwise");
    assert.deepEqual(project, {
      name: "repo",
      path: app.repo,
      default_branch: "main",
      default_workflow: null,
      max_parallel_tasks: null,
      branch_template: null,
      slots_used: 0,
    });
    assert.deepEqual(await app.ok("GET", "/v1/projects"), [stored]);
  });

  await t.step("what cannot be a project is a 400 that says why", async () => {
    const { root, repo } = app;
    const path = app.makeRepo("fresh", { "src/a": "" });
    app.git(["clone", "-q", "--bare", path, `${root}/bare`]);
    app.git(["worktree", "add", "-q", "--detach", `${root}/linked`], path);
    app.git(["tag", "v1"], path);
    Deno.symlinkSync(repo, `${root}/alias`);
    for (
      const [body, cause] of [
        [{ path: undefined }, /path is required/],
        [{ path: "fresh" }, /absolute/],
        [{ path: `${root}/missing` }, /no directory/],
        [{ path: `${path}/src/a` }, /no directory/],
        [{ path: app.scratch }, /not a git repository/],
        [{ path: `${path}/src` }, /top level/],
        [{ path: `${root}/bare` }, /bare/],
        [{ path: `${root}/linked` }, /linked worktree/],
        [{ path: `${repo}/`, name: "again" }, /already registered/],
        [{ path: `${path}/../repo`, name: "again" }, /already registered/],
        [{ path: `${root}/alias`, name: "again" }, /already registered/],
        [{ name: " " }, /name/],
        [{ name: "a\nb" }, /one line/],
        [{ name: "repo" }, /taken/],
        [{ name: "n".repeat(513) }, /512/],
        [{ default_branch: "nope" }, /not a local branch/],
        [{ default_branch: "v1" }, /not a local branch/],
        [{ default_branch: "HEAD" }, /not a local branch/],
        [{ max_parallel_tasks: 0 }, /at least 1/],
        [{ branch_template: "{{ .ID" }, /branch_template/],
      ]
    ) {
      const { message } = await app.refused(400, "POST", "/v1/projects", { path, ...body });
      assert.match(message, cause);
    }
    assert.equal((await app.ok("GET", "/v1/projects")).length, 1);
  });

  await t.step("the default branch is origin's, main, master or the current one", async () => {
    const path = app.makeRepo("detect");
    const git = (line) => app.git(line.split(" "), path);
    const detected = async () => {
      const { id, default_branch } = await add({ path });
      await app.ok("DELETE", `/v1/projects/${id}`);
      return default_branch;
    };
    git("branch -m main topic");
    assert.equal(await detected(), "topic");
    git("checkout -q --detach");
    assert.match((await app.refused(400, "POST", "/v1/projects", { path })).message, /default/);
    git("branch master");
    assert.equal(await detected(), "master");
    git("branch main");
    assert.equal(await detected(), "main");
    git("symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/topic");
    assert.equal(await detected(), "topic");
  });

  await t.step("a patch changes what it names, and null clears what may be empty", async () => {
    const settings = { default_workflow: "unchecked", max_parallel_tasks: 2, branch_template: "x" };
    await app.ok("PATCH", first, settings);
    assert.partialDeepStrictEqual(await app.ok("PATCH", first, { name: "repo" }), settings);
    for (const key of Object.keys(settings)) {
      assert.equal((await app.ok("PATCH", first, { [key]: null }))[key], null);
    }
    for (const key of ["path", "name", "default_branch"]) {
      await app.refused(400, "PATCH", first, { [key]: null });
    }
    await app.refused(404, "PATCH", "/v1/projects/99", {});
  });

  await t.step("a move checks the default branch again", async () => {
    const { id } = await add({ path: app.makeRepo("before") });
    const path = app.makeRepo("after");
    app.git(["branch", "-m", "trunk"], path);
    const move = (body) => ["PATCH", `/v1/projects/${id}`, body];
    assert.match((await app.refused(400, ...move({ path }))).message, /"main"/);
    assert.match((await app.refused(400, ...move({ path: app.repo }))).message, /registered/);
    const moved = await app.ok(...move({ path, default_branch: "trunk" }));
    assert.deepEqual([moved.name, moved.path], ["before", path]);
  });

  await t.step("of requests that race, no patch is lost and one registration wins", async () => {
    await Promise.all([
      app.ok("PATCH", first, { path: app.repo, max_parallel_tasks: 5 }),
      app.ok("PATCH", first, { default_branch: "main", name: "renamed" }),
    ]);
    const both = { max_parallel_tasks: 5, name: "renamed" };
    assert.partialDeepStrictEqual(await app.ok("GET", first), both);
    const path = app.makeRepo("raced");
    const answers = await Promise.all([1, 2].map(() => app.api("POST", "/v1/projects", { path })));
    assert.deepEqual(answers.map(({ status }) => status).sort(), [201, 400]);
  });

  await t.step("deleting waits for running tasks, needs force, and keeps commits", async () => {
    const worked = await app.addTask({ steps: [command("work", commitFile("kept"))] });
    const dirty = await app.addTask({ steps: [command("wait", `touch new; ${waitFor("go")}`)] });
    const { branch_name } = await worked.reaches("done");
    await dirty.runs("wait");
    assert.equal((await app.refused(409, "DELETE", `${first}?force`)).details, undefined);
    release(app, "go");
    await dirty.reaches("done");
    for (const query of ["", "?force=false", "?force=0"]) {
      assert.match((await app.refused(409, "DELETE", first + query)).message, /2 unarchived/);
    }

    assert.equal((await app.api("DELETE", `${first}?force`)).status, 204);

    for (const path of [first, worked.path]) await app.refused(404, "GET", path);
    assert.ok(!exists(worked.worktree) && !exists(dirty.worktree));
    assert.equal(app.git(["branch", "--format=%(refname:short)"]), `main\n${branch_name}`);
    await using events = await app.events(`/v1/events?project_id=${app.project.id}`, 0);
    await events.sees(({ event }) => event === "project.deleted");
    assert.deepEqual(events.frames.map(({ data }) => data.payload), [{ name: "renamed" }]);
  });
});
