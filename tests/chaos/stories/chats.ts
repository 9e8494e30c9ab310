// Chats and subagents. Each message is a word, which the agent notes in `heard/CHAT_ID`.
import assert from "node:assert/strict";
import { exists } from "../../kit/files.ts";
import { TRUNK } from "../load.ts";
import { addTask, Task } from "../task.ts";
import { landed } from "./landing.ts";

let opened = 0;

/** Nothing makes these requests safe to repeat, so the title tells whether one was stored. */
export async function open(user, path, more) {
  const title = `chat-${++opened}`;
  const request = { agent: "claude", title, ...more };
  const { event } = await user.once([`title ${title}`, "chat.created"], "POST", path, request);
  const { id } = event.payload;
  return { id, subject: `chat ${id}`, path: `/v1/chats/${id}` };
}

function turnsEnded(user, chat) {
  return user.heard(chat.subject, "chat.turn_changed").map(({ payload }) => payload.turn_state)
    .filter((state) => state !== "running");
}

async function converse(user, base_branch) {
  const chat = await open(user, "/v1/chats", { project_id: user.stage.project.id, base_branch });
  await assertHeardOnce(user, chat, await exchange(user, chat));
  return chat;
}

/** A turn that a crash cuts short is not sent again, so this goes on until two have ended well. */
export async function exchange(user, chat) {
  const words = [];
  while (turnsEnded(user, chat).filter((state) => state !== "interrupted").length < 2) {
    const message = `word-${words.length}`;
    words.push(message);
    await user.once([chat.subject, "chat.turn_changed"], "POST", `${chat.path}/send`, { message });
    await user.until(`${chat.subject} to answer`, () => turnsEnded(user, chat)[words.length - 1]);
  }
  return words;
}

export async function assertHeardOnce(user, chat, words, heard) {
  const { id, path } = chat;
  const { turns } = await user.ok("GET", path);
  heard ??= user.stage.lines(`heard/${id}`);
  assert.deepEqual(turns.map(({ prompt }) => /word-\d+/.exec(prompt)[0]), words);
  for (const [index, { state, error_message }] of turns.entries()) {
    const times = heard.filter((word) => word === words[index]).length;
    const isRight = state === "done" ? times === 1 : state === "interrupted" && times <= 1;
    assert.ok(isRight, `chat ${id} heard a ${state} turn ${times} times: ${error_message}`);
  }
  const sessions = turns.filter(({ state }) => state === "done").map((turn) => turn.session_id);
  assert.ok(new Set(sessions).size <= 1, `chat ${id} lost its session`);
  return turns;
}

async function discard(user, { id, subject, path }) {
  const { stage } = user;
  const { chat: { branch } } = await user.ok("GET", path);
  await user.once([subject, "chat.archived"], "POST", `${path}/archive`, { force: true });
  await user.once([subject, "chat.deleted"], "DELETE", `${path}?delete_branch`);
  assert.ok(!exists(`${stage.dataDir}/transcripts/chat-${id}`), `${subject} left its transcripts`);
  assert.equal(stage.tipOf(branch), "", `${subject} left its branch`);
}

function successorOf(user, chat) {
  return user.heard(chat.subject, "chat.handed_off")[0]?.payload.handoff_task_id;
}

export async function chatAndDelete(user) {
  await discard(user, await converse(user));
}

export async function chatAndHandOff(user) {
  const chat = await converse(user);
  const request = { title: "saved", workflow: "saved" };
  await user.once([chat.subject, "chat.handed_off"], "POST", `${chat.path}/handoff`, request);
  const task = new Task(user, successorOf(user, chat), "saved");
  await task.reaches("done");
  await task.holds({ files: { [`chat${chat.id}`]: "talked" } });
  await task.archive();
}

export async function chatOnTask(user) {
  const task = await addTask(user, "saved");
  await task.reaches("done");
  const chat = await open(user, `${task.path}/chat`);
  await assertHeardOnce(user, chat, await exchange(user, chat));
  await user.once([chat.subject, "chat.closed"], "POST", `${chat.path}/close`);
  assert.ok(exists(`${(await task.get()).worktree_path}/chat${chat.id}`));
  await task.archive({ force: true });
}

/** After a crash between the hand-off and the landing, asking again queues it. */
export async function chatAndLand(user) {
  const chat = await converse(user, TRUNK);
  const wasStored = () => user.heard(`task ${successorOf(user, chat)}`, "task.landing_changed")[0];
  await user.ok("POST", `${chat.path}/land`, {}, { wasStored });
  await user.until(`${chat.subject} to be queued to land`, wasStored);
  const task = new Task(user, successorOf(user, chat), "adhoc");
  user.landings.set(task.id, { file: `chat${chat.id}` });
  await landed(task);
  await task.archive({ delete_branch: true });
}

/** The second message is queued at once, so it often waits through a crash. */
export async function delegate(user) {
  const coordinator = `session:before-${opened}`;
  const project_id = user.stage.project.id;
  const chat = await open(user, "/v1/subagents", { project_id, coordinator, prompt: "word-0" });
  const wasStored = async () => {
    const { chat: { queued_messages }, turns } = await user.ok("GET", chat.path);
    return queued_messages + turns.length > 1;
  };
  await user.ok("POST", `/v1/subagents/${chat.id}/send`, { message: "word-1" }, { wasStored });
  await user.until(`${chat.subject} to answer twice`, () => turnsEnded(user, chat)[1]);
  const turns = await assertHeardOnce(user, chat, ["word-0", "word-1"]);

  const inbox = `/v1/inbox?project_id=${project_id}&coordinator=${coordinator}`;
  const { items } = await user.ok("GET", inbox);
  assert.deepEqual(
    items.map(({ status, reason }) => reason ?? status),
    turns.map(({ state }) => state === "done" ? "completed" : state),
  );
  await user.ok("POST", "/v1/inbox/ack", { ids: items.map(({ id }) => id) });
  assert.deepEqual(await user.ok("GET", inbox), { items: [], pending: 0 });
  await discard(user, chat);
}
