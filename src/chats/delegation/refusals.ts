import { chatRef } from "../../base/chat-id.ts";
import { conflict, notFound, VincentError } from "../../base/errors.ts";
import type { Resources } from "../../engine/services.ts";
import type { ChatRecord } from "../../store/chats.ts";
import type { Address, SubagentRecord } from "../../store/delegation/subagents.ts";
import type { Store } from "../../store/store.ts";
import { requireChat } from "../lookup.ts";
import { isNested } from "../worktrees.ts";

export function requireSubagent(store: Store, id: number): ChatRecord {
  const chat = requireChat(store, id);
  if (store.subagents.get(id)) return chat;
  throw notFound(`chat ${chatRef(id)} is not a subagent`, {
    hint: "Use the `vincent chat` commands on it.",
  });
}

/** Delegation is one level deep, and starts from a conversation with the user. */
export function assertMayCoordinate(store: Store, caller: { chatId?: number; inTask?: boolean }) {
  const chat = caller.chatId === undefined ? undefined : store.chats.get(caller.chatId);
  const who = chat && store.subagents.get(chat.id)
    ? "a subagent"
    : chat?.linked_task_id
    ? "a task's chat"
    : caller.inTask && "a workflow step";
  if (!who) return;
  throw new VincentError("delegation_forbidden", `${who} cannot delegate`, {
    hint: "Do the work yourself, or say in your answer what you need.",
  });
}

export function assertBelowCap({ store, config }: Resources, address: Address): void {
  const cap = config().delegation.max_open;
  if (store.subagents.countOpen(address) < cap) return;
  throw new VincentError(
    "subagent_cap_reached",
    `delegation.max_open is ${cap}, and ${address.coordinator} has that many subagents open`,
    { hint: "Archive one that has finished (vincent chat archive ID), or raise the setting." },
  );
}

/** Why an idle subagent may not start a turn now, if it may not. */
export function obstacle({ store, config }: Resources, subagent: SubagentRecord) {
  const busy = store.subagents.busy();
  const ownerOf = ({ id, peer_of }: SubagentRecord) => peer_of ?? id;
  const neighbour = busy.find((other) => ownerOf(other) === ownerOf(subagent));
  const hint = `Queue the message instead: vincent send ${chatRef(subagent.id)} -- TEXT`;
  if (neighbour) {
    return conflict(`chat ${chatRef(neighbour.id)} is in a turn in the same worktree`, {
      details: { state: "idle", action: "send" },
      hint,
    });
  }
  const cap = config().delegation.max_parallel;
  if (busy.length < cap) return undefined;
  const message = `delegation.max_parallel is ${cap}, and that many subagents are in a turn`;
  return new VincentError("chat_cap_reached", message, { hint });
}

export function assertNoOpenPeer(store: Store, id: number, verb: string): void {
  const peers = store.subagents.openPeersOf(id);
  const [peer] = peers;
  if (!peer) return;
  const message = `cannot ${verb} chat ${chatRef(id)}: chat ${
    chatRef(peer)
  } is a peer in its worktree`;
  throw new VincentError("peer_open", message, {
    details: { chat_ids: peers.join(",") },
    hint: `Archive that first: vincent chat archive ${chatRef(peer)}`,
  });
}

/** A task adopts exactly one worktree, which must be the chat's alone. */
export function assertHasOneWorktree(store: Store, chat: ChatRecord): void {
  const { id, state } = chat;
  assertNoOpenPeer(store, id, "hand off");
  const owner = store.subagents.get(id)?.peer_of;
  if (!owner && !isNested(chat)) return;
  const why = owner
    ? `its worktree is chat ${chatRef(owner)}'s`
    : "it works in several repositories";
  throw conflict(`cannot hand off chat ${chatRef(id)}: ${why}`, {
    details: { state, action: "handoff" },
  });
}
