// Telling a task something, answering it, and sending it back to work.
import assert from "node:assert/strict";
import { delay } from "../../../src/base/timer.ts";
import { exists } from "../../kit/files.ts";
import { named } from "../load.ts";
import { addTask } from "../task.ts";

const NOTES = ["note-0", "note-1", "note-2"];

export async function talk(user, random) {
  const task = await addTask(user, "talked");
  for (const text of NOTES) {
    // So that notes fall before, during and after the agent's work.
    await delay(random.between(0, 200));
    const body = { text, now: random.pick([true, false]) };
    await user.ok("POST", `${task.path}/say`, body, { headers: { "idempotency-key": text } });
  }
  const taken = () =>
    task.heard("task.messages_changed")
      .filter(({ payload }, i, all) => payload.waiting < all[i - 1]?.payload.waiting);
  await user.until(`task ${task.id} to take its notes`, () => taken().length === NOTES.length);
  await task.reaches("done");
  const { messages, worktree_path } = await task.get();
  assert.deepEqual(
    messages.map(({ text, state }) => `${text} ${state}`),
    NOTES.map((note) => `${note} delivered`),
  );
  for (const note of NOTES) {
    assert.ok(exists(`${worktree_path}/${note}`), `task ${task.id} ignored ${note}`);
  }
  await task.archive({ force: true });
}

export async function rewind(user) {
  const task = await addTask(user, "rewound");
  const comesTo = async (file, rewound) => {
    await task.reaches("done");
    await task.holds({ files: named("base", file) });
    const marks = succeeded(await task.get("/steps"), "mark");
    assert.deepEqual(marks.map((run) => Boolean(run.rewound)), rewound);
  };
  await task.reaches("done");
  await task.act("rewind", { to: "mark", prompt: "write second" });
  await comesTo("second", [true, false]);
  await task.act("rewind", { undo: true });
  await comesTo("first", [false, true]);
  await task.archive();
}

/** Each process of the agent asks a question of its own, and fails on another's answer. */
export async function answer(user) {
  const task = await addTask(user, "asking");
  const asked = () =>
    task.heard("task.state_changed").filter(({ payload }) => payload.to === "awaiting_input");
  let last;
  while (await task.reaches("awaiting_input", "done") !== "done") {
    const moves = task.heard("task.state_changed").length;
    const { pending_input, decision } = await task.get();
    if (pending_input) {
      last = pending_input.questions[0].text;
      const reply = { answers: { [last]: `re-${last}` }, decision };
      const { status, body } = await user.send("POST", `${task.path}/answer`, reply);
      assert.ok(status < 300 || status === 409, JSON.stringify(body));
    }
    const hasMoved = () => task.heard("task.state_changed").length > moves;
    await user.until(`task ${task.id} to take its answer`, hasMoved);
  }
  await task.holds({ files: { answer: `re-${last}` } });
  // It reports its tokens before it asks, so a crash during the question must not lose them.
  const counted = (await task.get("/steps")).filter((run) => run.input_tokens > 0);
  assert.ok(counted.length >= asked().length, `task ${task.id} lost tokens that were reported`);
  await task.archive();
}

/** A comment at the gate, another once it is done, and then a follow-up. */
export async function revise(user) {
  const task = await addTask(user, "reviewed");
  const ask = async (body, rest) => {
    await task.act("comments", { path: "essay", line: 1, body }, "task.comments_changed");
    await task.act("revise");
    await task.reaches(rest);
  };
  await task.reaches("awaiting_gate");
  await ask("early", "awaiting_gate");
  await task.act("approve");
  await task.reaches("done");
  await ask("late", "done");
  await task.act("follow_up", { run: '. "$STAND_INS"; begin; toil; echo more > more; save' });
  await task.reaches("done");

  await task.holds({ files: named("essay", "early", "late", "more") });
  const comments = (await task.get("/comments")).map(({ body, state }) => `${body} ${state}`);
  assert.deepEqual(comments, ["early sent", "late sent"]);
  assert.equal(succeeded(await task.get("/steps"), "__revise").length, 2);
  const { branch_name } = await task.get();
  assert.equal(user.stage.git(["rev-list", "--count", "--grep=^Revise:", branch_name]), "2");
  await task.archive();
}

function succeeded(runs, step) {
  return runs.filter(({ step_id, state }) => step_id === step && state === "succeeded");
}
