import { delay } from "../../src/base/timer.ts";
import { subscribe } from "../../src/client/events.ts";
import { STREAM_START_HEADER } from "../../src/contract/events.ts";
import { type Bench, quantile } from "./result.ts";
import { patience, type Rig, times } from "./rig.ts";
import { fillHistory } from "./scale.ts";

const [AGENTS, CLIENTS, STREAM_SECONDS] = [200, 20, 10];

const SAYING = JSON.stringify({
  type: "assistant",
  message: { content: [{ type: "text", text: "word ".repeat(40) }] },
});

/** Speaks as Claude Code does, ten messages a second, until it is told to stop. */
const AGENT = `#!/bin/sh
case $1 in --version) echo "2.1.358 (Claude Code)"; exit ;; --help) exit ;; esac
read -r prompt
while [ -d "$HOME" ] && [ ! -e "$HOME/stop" ]; do
  for each in 0 1 2 3 4 5 6 7 8 9; do echo '${SAYING}'; done
  sleep 1
done
echo '{"type":"result","subtype":"success","is_error":false,"result":"Done."}'
`;

/** Every client follows the durable events, and the live output of its share of the agents. */
export const agents: Bench = async (rig) => {
  rig.writeAgent(AGENT);
  await rig.start({ talk: [{ id: "talk", type: "agent", prompt: "Talk" }] }, {
    max_parallel_tasks: AGENTS,
  });
  const ids: number[] = [];
  for (let count = 0; count < AGENTS; count++) {
    ids.push((await rig.addTask("talk", { paused: true })).id);
  }
  const since = await lastEventId(rig);
  const followers = times(CLIENTS, () => eventsUntilAllEnd(rig, since));
  const listeners = ids.map((id) => listenTo(rig, id));
  await rig.finish(AGENTS, async () => {
    for (const id of ids) await rig.client.call("task_resume", { id });
    await Promise.all(listeners.map(({ speaking }) => speaking));
    await delay(STREAM_SECONDS * 1000);
    rig.write("stop", "");
  });
  const seen = await Promise.all(followers);
  const lost = seen.reduce((sum, ids) => sum + ids.at(-1)! - since - new Set(ids).size, 0);
  const counts = await Promise.all(listeners.map(({ heard }) => heard));
  if (counts.includes(0)) throw new Error("an agent was never heard");
  const messages = counts.reduce((a, b) => a + b);
  const detail = `of ${seen[0]!.length} for each client; ${messages} messages heard live`;
  return [
    {
      name: `events lost, ${AGENTS} agents to ${CLIENTS} clients`,
      value: lost,
      unit: "",
      most: 0,
      detail,
    },
    { name: "peak memory meanwhile", value: rig.megabytes("VmHWM"), unit: "MB", most: 300 },
  ];
};

async function eventsUntilAllEnd(rig: Rig, since: number): Promise<number[]> {
  const ids: number[] = [];
  let ended = 0;
  for await (const notice of subscribe(rig.client, { since, signal: patience() })) {
    if (notice.kind !== "event") continue;
    const { id, type, payload } = notice.event;
    ids.push(id);
    if (type === "task.state_changed" && payload.from === "running" && ++ended === AGENTS) break;
  }
  return ids;
}

function listenTo(rig: Rig, taskId: number) {
  const speaking = Promise.withResolvers<void>();
  const count = async () => {
    let messages = 0;
    for await (const notice of subscribe(rig.client, { taskId, since: 0, signal: patience() })) {
      if (notice.kind === "output" && ++messages === 1) speaking.resolve();
      if (notice.kind !== "event" || notice.event.type !== "task.state_changed") continue;
      if (notice.event.payload.from === "running") break;
    }
    speaking.resolve();
    return messages;
  };
  return { speaking: speaking.promise, heard: count() };
}

async function lastEventId({ client }: Rig): Promise<number> {
  const { headers, body } = await client.send("events");
  await body?.cancel();
  return Number(headers.get(STREAM_START_HEADER));
}

export const replay: Bench = async (rig) => {
  await fillHistory(rig);
  const last = await lastEventId(rig);
  let [count, early] = [0, 0];
  const read = async () => {
    for await (const notice of subscribe(rig.client, { since: 0, signal: patience() })) {
      if (notice.kind !== "event") continue;
      if (++count === 200_000) early = rig.megabytes("VmHWM");
      if (notice.event.id === last) return;
    }
  };
  const waits = await rig.latenciesDuring(read());
  const peak = rig.megabytes("VmHWM");
  return [
    { name: "events lost of a million replayed", value: last - count, unit: "", most: 0 },
    {
      name: "memory gained after the first fifth",
      value: peak - early,
      unit: "MB",
      most: 20,
      detail: `to ${Math.round(peak)} MB`,
    },
    { name: "API p99 meanwhile", value: quantile(waits, 0.99), unit: "ms", most: 100 },
  ];
};
