import type { ComponentChildren } from "preact";
import { chatRef, parseChatRef } from "../../../base/chat-id.ts";
import { notFound } from "../../../base/errors.ts";
import type { Chat } from "../../../contract/chats/chats.ts";
import { isOfChat } from "../../../contract/events.ts";
import type { Output } from "../../../contract/operations.ts";
import { joined } from "../../../display/format.ts";
import { useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href, type PageProps } from "../../shell/router.ts";
import { Icon } from "../../ui/controls/icon.tsx";
import { StateBadge } from "../../ui/feedback/badge.tsx";
import { Detail } from "../../ui/layout/detail.tsx";
import { Page } from "../../ui/layout/page.tsx";
import { useProjectNames } from "../../ui/task/project-filter.tsx";
import { About, Subagents } from "./about.tsx";
import { ChatActions } from "./actions.tsx";
import { Conversation } from "./conversation.tsx";
import { Reply } from "./reply.tsx";

interface FrameProps {
  /** As the address has it. */
  id: string;
  children(data: Output<"chat_get">, reload: () => void): ComponentChildren;
}

/** Loads a chat for one of its pages, and keeps it up to date. */
export function ChatFrame({ id: given, children }: FrameProps) {
  const id = parseChatRef(given) ?? parseChatRef(`c${given}`);
  const query = useQuery(
    (signal) => id ? api.call("chat_get", { id, signal }) : Promise.reject(notFound("no chat")),
    [id],
    (event) => event.type.endsWith(".deleted") || isOfChat(event, id ?? 0),
  );
  return (
    <Detail
      noun="chat"
      name={`Chat ${id ? chatRef(id) : given}`}
      list={href("/chats")}
      query={query}
    >
      {(data) => children(data, query.reload)}
    </Detail>
  );
}

export function ChatPage({ params }: PageProps) {
  return (
    <ChatFrame id={params.id!}>
      {({ chat, turns, messages = [] }, reload) => (
        <Page title={chat.title} lead={<Lead chat={chat} />} actions={<ChatActions chat={chat} />}>
          <div class="with-aside">
            <Conversation chat={chat} turns={turns} messages={messages}>
              <Reply chat={chat} isNew={turns.length === 0} onSent={reload} />
            </Conversation>
            <div class="stack chat-aside">
              <About chat={chat} turns={turns} />
              <Subagents chat={chat} />
            </div>
          </div>
        </Page>
      )}
    </ChatFrame>
  );
}

export function Lead({ chat }: { chat: Chat }) {
  return (
    <>
      <span role="status">
        <StateBadge state={chat.state} />
      </span>
      <span>{joined(" · ", `chat ${chatRef(chat.id)}`, useProjectNames()(chat.project_id))}</span>
      <span>
        <Icon name="branch" /> <code>{chat.branch}</code> from <code>{chat.base_branch}</code>
      </span>
    </>
  );
}
