import assert from "node:assert/strict";
import { output, refusal } from "../../cli/expect.ts";
import { startApp } from "../../kit/app.ts";
import { exists } from "../../kit/files.ts";
import { lands, taskThat } from "../landing/support.ts";
import { everyPath, FILES, makeBare, sh } from "./support.ts";

Deno.test("work outside a sparse cone is seen, kept, checked and landed", async () => {
  await using app = await startApp({ files: { ...FILES, "big/file": "big\n" } }, (app) => {
    app.git(["config", "filter.shout.clean", "tr a-z A-Z"]);
    app.git(["sparse-checkout", "init", "--cone", "--sparse-index"]);
    app.git(["sparse-checkout", "set", "app"]);
  });
  await everyPath(app);
  assert.deepEqual(["new", "old", "big"].filter((name) => exists(`${app.repo}/${name}`)), []);
  assert.equal(app.git(["show", "main:big/file"]), "big");

  Deno.removeSync(`${app.repo}/.vincent/project.yaml`);
  await lands(
    await taskThat(app, "mkdir -p big && echo '*.txt filter=shout' > big/.gitattributes"),
  );
  await lands(await taskThat(app, "mkdir -p big && echo filtered > big/new.txt"));
  assert.equal(app.git(["show", "main:big/new.txt"]), "FILTERED");
  assert.equal(app.git(["config", "core.sparseCheckoutCone"]), "true");
});

Deno.test("a bare repository with worktrees is one project, from any of them", async () => {
  let top;
  await using app = await startApp({}, (app) => top = makeBare(app));
  assert.partialDeepStrictEqual(app.project, {
    name: "shop",
    path: app.repo,
    default_branch: "main",
  });
  assert.match(await refusal(app, ["project", "add", top]), /already registered/);
  assert.match(await refusal(app, ["project", "add", `${top}/feature`]), /already registered/);
  for (const cwd of [top, `${top}/feature`]) {
    const task = JSON.parse(await output(app, ["do", "--paused", "--json", "Work"], { cwd }));
    assert.equal(task.project_id, app.project.id);
  }
  await lands(await taskThat(app, "echo new > file", { base_branch: "feature" }));
  assert.deepEqual([exists(`${top}/feature/file`), exists(`${top}/main/file`)], [true, false]);

  const task = await taskThat(app, "echo more > more");
  const cwd = `${top}-moved`;
  Deno.renameSync(top, cwd);
  app.repo = `${cwd}/main`;
  const edit = ["project", "edit", top, "--path", "."];
  assert.match(await refusal(app, edit, { cwd: app.repo }), /git worktree repair/);
  sh(app, /git worktree repair .*/.exec(await refusal(app, edit, { cwd }))[0], cwd);
  await output(app, edit, { cwd });
  await lands(task);
});
