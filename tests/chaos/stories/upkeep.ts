// Looking after the installation while it is at work.
import assert from "node:assert/strict";
import { exists, namesIn } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { addTask } from "../task.ts";
import { exchange, open } from "./chats.ts";

let [projects, drafts] = [0, 0];

/** It has a finished task with uncommitted work, a blocked one, a chat and a note. */
export async function removeProject(user) {
  const { stage } = user;
  const name = `passing-${++projects}`;
  const path = stage.makeRepo(name);
  const subject = `project ${name}`;
  const { event } = await user.once([subject, "project.created"], "POST", "/v1/projects", { path });
  const { project_id } = event;
  const tasks = [
    await addTask(user, "uncommitted", { project_id }),
    await addTask(user, "gated", { project_id }),
  ];
  await writeNote(user, project_id, "plan", "new");
  const chat = await open(user, "/v1/chats", { project_id });
  await exchange(user, chat);
  await tasks[0].reaches("done");
  await tasks[1].reaches("awaiting_gate");

  user.removed.add(project_id);
  await user.once([subject, "project.deleted"], "DELETE", `/v1/projects/${project_id}?force`);
  const folders = [...tasks.map(({ id }) => id), `chat-${chat.id}`]
    .flatMap((name) => [`worktrees/${name}`, `transcripts/${name}`]);
  const left = [...folders, `scratch/${project_id}`]
    .filter((folder) => exists(`${stage.dataDir}/${folder}`));
  assert.deepEqual(left, [], `${subject} left ${left}`);
  assert.deepEqual(namesIn(`${path}/.git/worktrees`), []);
  assert.equal(stage.git(["for-each-ref", "--format=%(refname)"], path), "refs/heads/main");
  Deno.removeSync(path, { recursive: true });
}

/** With force, so that a mistake would cost the other stories their worktrees. */
export async function collectGarbage(user) {
  const orphan = `${user.stage.dataDir}/worktrees/999999`;
  writeFile(`${orphan}/file`, "");
  await user.ok("POST", "/v1/maintenance/gc", { force: true });
  assert.ok(!exists(orphan));
}

/** A write that is cut short leaves the old text or the new, whole. */
async function writeNote(user, projectId, content, if_version) {
  const path = `/v1/projects/${projectId}/scratch/plan.md`;
  const wasStored = async () => (await user.send("GET", path)).body.content === content;
  await user.ok("PUT", path, { content, if_version }, { wasStored });
  assert.ok(await wasStored(), `the note ${path} was not written`);
}

export async function keepNotes(user) {
  const { id } = user.stage.project;
  const { body } = await user.send("GET", `/v1/projects/${id}/scratch/plan.md`);
  await writeNote(user, id, `draft ${++drafts}\n`.repeat(1000), body.version ?? "new");
  const { files } = await user.ok("GET", `/v1/projects/${id}/scratch`);
  assert.deepEqual(files.map(({ name }) => name), ["plan.md"]);

  const setting = { transcript_retention_days: 100 + drafts };
  await user.ok("PATCH", "/v1/config", setting);
  assert.partialDeepStrictEqual(await user.ok("GET", "/v1/config"), setting);
}
