import { useState } from "preact/hooks";
import { chatRef } from "../../../base/chat-id.ts";
import { type Diff, readChatDiff } from "../../../client/diff.ts";
import { hasOwnWork, isInTurn } from "../../../task/chat-states.ts";
import { type Query, useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href, navigate, type PageProps } from "../../shell/router.ts";
import { Button, Segmented } from "../../ui/controls/button.tsx";
import { useDraft } from "../../ui/controls/draft.ts";
import { Check, TextField } from "../../ui/controls/fields.tsx";
import { isRefusal } from "../../ui/feedback/explain.ts";
import { Loaded } from "../../ui/feedback/states.tsx";
import { toast } from "../../ui/feedback/toast.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";
import { Page } from "../../ui/layout/page.tsx";
import { PatchSummary } from "../../ui/task/diff-summary.tsx";
import { ChatLandForecast } from "../../ui/task/land-forecast.tsx";
import { Changes } from "../review/changes.tsx";
import { Pinned } from "../review/pinned.tsx";
import { STRATEGIES } from "../task/actions/land.tsx";
import { ChatFrame, Lead } from "./chat.tsx";
import type { EndingProps } from "./handoff.tsx";

export function ChatChangesPage({ params }: PageProps) {
  return <ChatFrame id={params.id!}>{({ chat }) => <ChatChanges chat={chat} />}</ChatFrame>;
}

function ChatChanges({ chat }: Pick<EndingProps, "chat">) {
  const { id, state, title } = chat;
  const query = useQuery((signal) => readChatDiff(api, id, signal), [id, state]);
  // The dialog is about the diff that was on show when it opened, whatever is loaded since.
  const [landing, setLanding] = useState<Diff>();
  const canLand = hasOwnWork(chat) && !isInTurn(state) && query.data?.patch;
  const actions = (
    <Pinned title={title}>
      <a class="button" href={href(`/chats/${id}`)}>Conversation</a>
      {canLand && <Button kind="primary" onClick={() => setLanding(query.data)}>Land</Button>}
    </Pinned>
  );
  return (
    <Page title={title} lead={<Lead chat={chat} />} actions={actions}>
      <Loaded query={query}>{(diff) => <Changes diff={diff} />}</Loaded>
      {landing && (
        <Land
          chat={chat}
          diff={landing}
          reload={query.reload}
          onClose={() => setLanding(undefined)}
        />
      )}
    </Page>
  );
}

type LandProps = EndingProps & Pick<Query<Diff>, "reload"> & { diff: Diff };

function Land({ chat: { id, base_branch, worktrees = [] }, diff, reload, onClose }: LandProps) {
  const strategy = "squash" as keyof typeof STRATEGIES;
  const draft = useDraft(`chat-land.${id}`, { strategy, message: "", check: true, archive: false });
  const takesMessage = draft.values.strategy !== "rebase";
  async function land() {
    const message = takesMessage && draft.values.message || undefined;
    const body = { ...draft.values, message, tree: diff.tree };
    const { tasks } = await api.call("chat_land", { id, body }).catch((error) => {
      if (isRefusal(error, "stale_tree")) reload();
      throw error;
    });
    toast(`Chat ${chatRef(id)} lands as ${tasks.map((task) => `task #${task.id}`).join(" and ")}`);
    navigate(href(`/tasks/${tasks[0]!.id}`));
  }
  return (
    <FormDialog
      title={`Land on ${worktrees.length > 1 ? "each repository's base" : base_branch}`}
      submit="Land"
      draft={draft}
      onSubmit={land}
      onClose={onClose}
    >
      <PatchSummary patch={diff.patch} known="as you reviewed it" />
      <p>The chat ends, and its work lands as a task. No agent runs, and nothing is pushed.</p>
      <ChatLandForecast id={id} check={draft.values.check} />
      <Segmented
        label="Strategy"
        options={STRATEGIES}
        value={draft.values.strategy}
        onChange={(strategy) => draft.set({ strategy })}
      />
      {takesMessage && (
        <TextField
          label="Commit message"
          rows={3}
          placeholder="From the chat's title and commits"
          {...draft.text("message")}
        />
      )}
      <div class="stack tight">
        <Check label="Run the check on the result first" {...draft.flag("check")} />
        <Check label="Archive the task afterwards" {...draft.flag("archive")} />
      </div>
    </FormDialog>
  );
}
