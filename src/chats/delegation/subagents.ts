import { chatRef } from "../../base/chat-id.ts";
import type { Environment } from "../../config/environment.ts";
import { type Origin, variablesFor } from "../../workspaces/environment/origin.ts";
import { basename } from "node:path";
import type { Agents } from "../../agents/agents.ts";
import { conflict, invalid } from "../../base/errors.ts";
import type { Body } from "../../contract/operations.ts";
import { statePhrase } from "../../display/states.ts";
import { announceChat } from "../../engine/chat-transition.ts";
import { requireProject } from "../../engine/lookup.ts";
import type { ChatRecord } from "../../store/chats.ts";
import { hasEnded } from "../../task/chat-states.ts";
import type { Chats } from "../chats.ts";
import { chatFor, requireChat } from "../lookup.ts";
import { chooseAgent } from "../open/agent.ts";
import { createChat } from "../open/free.ts";
import { hostOf, insertGuestChat, isNested } from "../worktrees.ts";
import { startQueued } from "./dispatch.ts";
import { assertBelowCap, assertMayCoordinate, requireSubagent } from "./refusals.ts";

// What a coordinator does.

type Request = Body<"subagent_run">;

/** Makes a subagent, with its prompt queued in the same transaction. */
export async function runSubagent(
  chats: Chats,
  asked: Request,
  origin?: Origin,
): Promise<ChatRecord> {
  const { engine } = chats;
  const { store } = engine;
  check(chats, asked);
  const variables = variablesFor(asked.project_id, origin);
  const agent = asked.agent === "auto"
    ? await firstInstalled(engine.agents, variables)
    : asked.agent;
  const { project_id, title, model, coordinator, peer_of } = asked;

  const enlist = ({ id }: ChatRecord, host: ChatRecord) => {
    // Again, as others may have been started while the worktree was made.
    assertBelowCap(engine, asked);
    const owner = host.id === id ? null : host.id;
    const archive_on_completion = asked.archive_on_completion ?? false;
    if (owner) engine.environments.keep({ chat_id: id }, variables);
    store.subagents.insert({ id, coordinator, peer_of: owner, archive_on_completion });
    store.chats.update(id, { context: preamble(host, owner !== null) });
    store.subagentQueue.insert({ chat_id: id, message: asked.prompt });
  };
  const request = { project_id, title, agent, model };
  const { id } = peer_of === undefined
    ? await createChat(chats, request, origin, (chat) => enlist(chat, chat), asked.with_projects)
    : await createPeer(chats, request, variables, peer_of, enlist);
  await startQueued(chats, id);
  return requireChat(store, id);
}

export async function sendToSubagent(chats: Chats, id: number, message: string) {
  const { store } = chats.engine;
  await chats.lock.run(id, () => {
    if (hasEnded(requireSubagent(store, id).state)) chatFor(store, id, "send");
    store.subagentQueue.insert({ chat_id: id, message });
  });
  await startQueued(chats, id);
  return requireChat(store, id);
}

function check({ engine }: Chats, request: Request): void {
  const { project_id, coordinator, peer_of, with_projects: others = [] } = request;
  if (!request.title.trim()) throw invalid("title must not be blank");
  if (peer_of !== undefined && others.length > 0) {
    throw invalid("a peer has its owner's repositories, so it cannot be given others");
  }
  const projects = [project_id, ...others];
  for (const [at, id] of projects.entries()) {
    const { name } = requireProject(engine.store, id);
    if (projects.indexOf(id) < at) throw invalid(`project ${name} is named twice`);
  }
  const [kind, chatId] = coordinator.split(":");
  if (kind === "chat") {
    assertMayCoordinate(engine.store, { chatId: requireChat(engine.store, Number(chatId)).id });
  }
  assertBelowCap(engine, request);
}

async function firstInstalled(agents: Agents, caller: Environment): Promise<string> {
  const name = await agents.firstThatResumes(caller);
  if (name) return name;
  throw invalid("no installed agent can be a subagent", { hint: "See why with: vincent agents" });
}

/** A chat with no worktree of its own. A peer's peer joins the same owner. */
async function createPeer(
  { engine, lock }: Chats,
  request: Body<"chat_create">,
  caller: Environment,
  peerOf: number,
  alongside: (chat: ChatRecord, owner: ChatRecord) => void,
): Promise<ChatRecord> {
  const { store } = engine;
  const selection = await chooseAgent(engine, request, caller);
  const { id: ownerId } = hostOf(store, requireSubagent(store, peerOf));
  return await lock.run(ownerId, () =>
    store.transaction(() => {
      const owner = requireChat(store, ownerId);
      const { project_id, state, workspaces: [{ branch, base_branch }] } = owner;
      if (hasEnded(state)) {
        throw conflict(
          `cannot be a peer of chat ${chatRef(ownerId)}: it is ${statePhrase(state)}`,
          {
            details: { state },
          },
        );
      }
      if (project_id !== request.project_id) {
        throw invalid(`chat ${chatRef(ownerId)} is in another project`, {
          hint: `Add: --project ${project_id}`,
        });
      }
      const values = { ...selection, project_id, title: request.title.trim() };
      const chat = insertGuestChat(store, values, { branch, base_branch });
      alongside(chat, owner);
      return announceChat(store, chat);
    }));
}

const ALWAYS = "You are a subagent: another agent, your coordinator, has handed you the job " +
  "below. Do it yourself. Do not delegate, start other agents, or use the vincent-delegate or " +
  "vincent-pipeline skills. Nobody can answer in the middle of your turn, and the coordinator " +
  "sees only your final message. End with a report of what you did and how you checked it, or " +
  "with your question.";

const PEER = "You are a peer in another subagent's worktree. Do not move HEAD, the branch or the " +
  "index: no commit, add, checkout, reset or stash.";

/** What a subagent is told ahead of its first message. */
export function preamble(host: ChatRecord, isPeer: boolean): string {
  const [{ branch, base_branch }] = host.workspaces;
  const folders = host.workspaces.map(({ path }) => `${basename(path)}/`).join(", ");
  const place = isNested(host)
    ? `Your directory holds a git worktree for each repository (${folders}), on branch ${branch}.`
    : `Your directory is a git worktree on branch ${branch}, which started from ${base_branch}.`;
  return [ALWAYS, place, ...isPeer ? [PEER] : []].join("\n\n");
}
