import type { ComponentType } from "preact";
import { useState } from "preact/hooks";
import { chatRef } from "../../../base/chat-id.ts";
import { VincentError } from "../../../base/errors.ts";
import type { Chat } from "../../../contract/chats/chats.ts";
import { branchLines } from "../../../display/task/facts.ts";
import { type ChatAction, chatActions, hasOwnWork } from "../../../task/chat-states.ts";
import { api } from "../../api/session.ts";
import { href, navigate } from "../../shell/router.ts";
import { Button } from "../../ui/controls/button.tsx";
import { Check } from "../../ui/controls/fields.tsx";
import { showWarnings, toast } from "../../ui/feedback/toast.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";
import { type EndingProps, HandOff } from "./handoff.tsx";

type Ending = { label: string; Ask: ComponentType<EndingProps> };

const ENDINGS: Partial<Record<ChatAction, Ending>> = {
  handoff: { label: "Hand off", Ask: HandOff },
  archive: { label: "Archive", Ask: Archive },
  close: { label: "Close the chat", Ask: Close },
  delete: { label: "Delete", Ask: Delete },
};

export function ChatActions({ chat }: { chat: Chat }) {
  const [open, setOpen] = useState<Ending>();
  const offered = chatActions(chat.state, chat.linked_task_id !== undefined)
    .flatMap((action) => ENDINGS[action] ?? []);
  return (
    <>
      {hasOwnWork(chat) && (
        <a class="button" href={href(`/chats/${chat.id}/changes`)}>Review and land</a>
      )}
      {offered.map((each) => (
        <Button key={each.label} onClick={() => setOpen(each)}>{each.label}</Button>
      ))}
      {open && <open.Ask chat={chat} onClose={() => setOpen(undefined)} />}
    </>
  );
}

function Archive({ chat: { id, peer_of }, onClose }: EndingProps) {
  // Forcing is offered only after a refusal has said what would be lost.
  const [force, setForce] = useState<boolean>();
  async function archive() {
    try {
      const archived = await api.call("chat_archive", { id, body: { force } });
      toast([`Chat ${chatRef(id)} archived`, ...branchLines(archived.branch_outcome)].join(";"));
      showWarnings(archived);
    } catch (error) {
      const isDirty = error instanceof VincentError && error.details?.reason === "worktree_dirty";
      if (isDirty) setForce(false);
      throw error;
    }
  }
  return (
    <FormDialog
      danger={force}
      title={`Archive: chat ${chatRef(id)}`}
      submit="Archive"
      onSubmit={archive}
      onClose={onClose}
    >
      <p>
        {peer_of
          ? `The worktree stays, as it belongs to chat ${chatRef(peer_of)}.`
          : "Its worktree is removed, and its branch too if that has no commits."}
      </p>
      {force !== undefined && (
        <Check label="Throw away what only the worktree has" checked={force} onChange={setForce} />
      )}
    </FormDialog>
  );
}

function Close({ chat: { id, linked_task_id: task }, onClose }: EndingProps) {
  async function close() {
    await api.call("chat_close", { id, body: {} });
    navigate(href(`/tasks/${task}`));
  }
  return (
    <FormDialog
      title={`Close: chat ${chatRef(id)}`}
      submit="Close the chat"
      onSubmit={close}
      onClose={onClose}
    >
      <p>This stops any turn and unlocks task #{task}. The files stay as they are.</p>
    </FormDialog>
  );
}

function Delete({ chat: { id }, onClose }: EndingProps) {
  async function remove() {
    await api.call("chat_delete", { id, body: {} });
    toast(`Chat ${chatRef(id)} deleted`);
    navigate(href("/chats", { show: "ended" }));
  }
  return (
    <FormDialog
      danger
      title={`Delete: chat ${chatRef(id)}`}
      submit="Delete"
      onSubmit={remove}
      onClose={onClose}
    >
      <p>Its turns and transcripts are removed for good, and no longer count in Insights.</p>
    </FormDialog>
  );
}
