import { useEffect, useState } from "preact/hooks";
import { chatRef } from "../../../base/chat-id.ts";
import type { Chat } from "../../../contract/chats/chats.ts";
import { joined } from "../../../display/format.ts";
import { eventsOf, useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href, useSearchParam } from "../../shell/router.ts";
import { Button, Segmented } from "../../ui/controls/button.tsx";
import { useChoice } from "../../ui/controls/draft.ts";
import { useShortcut } from "../../ui/controls/shortcuts.tsx";
import { StateBadge } from "../../ui/feedback/badge.tsx";
import { Empty, Loaded } from "../../ui/feedback/states.tsx";
import { Entry, useEntryKeys } from "../../ui/layout/entry.tsx";
import { Page, Panel } from "../../ui/layout/page.tsx";
import { Ago } from "../../ui/layout/time.tsx";
import { ProjectFilter, useProjectFilter, useProjectNames } from "../../ui/task/project-filter.tsx";
import { roleOf } from "./about.tsx";
import { Inbox } from "./inbox.tsx";
import { StartChat } from "./start.tsx";

const PAGE = 100;
const GROUPS = ["Needs you", "Conversations", "Subagents"] as const;

export function ChatsPage() {
  const project_id = useProjectFilter();
  const show = useChoice("show", { open: "Open", ended: "Ended" }, "open");
  const [page, setPage] = useSearchParam("page");
  const [starting, setStarting] = useState(false);
  const ended = show.value === "ended";
  const number = ended ? Math.max(0, parseInt(page) || 0) : 0;
  const slice = ended && { archived: "true" as const, limit: PAGE + 1, offset: number * PAGE };
  const query = useQuery(
    (signal) => api.call("chat_list", { query: { project_id, ...slice }, signal }),
    [project_id, ended, number],
    eventsOf("chat."),
  );
  // Another project, or a deletion, can leave fewer pages than the address names.
  const isPastEnd = number > 0 && query.data?.chats.length === 0;
  useEffect(() => void (isPastEnd && setPage("")), [isPastEnd]);
  const start = () => setStarting(true);
  useShortcut("c", "New chat", start);
  useEntryKeys("chat");

  const actions = (
    <>
      <Segmented label="Show" {...show} />
      <ProjectFilter />
      <Button kind="primary" onClick={start}>New chat</Button>
    </>
  );
  return (
    <Page title="Chats" lead="Talk with an agent in a worktree of its own." actions={actions}>
      <Loaded query={query}>
        {({ chats }) => (
          <>
            {chats.length === 0 && <NoChats ended={ended} start={start} />}
            <Groups chats={ended ? chats.slice(0, PAGE) : chats} />
            <div class="row">
              {number > 0 && <Button onClick={() => setPage(`${number - 1}`)}>Newer</Button>}
              {ended && chats.length > PAGE && (
                <Button onClick={() => setPage(`${number + 1}`)}>Older</Button>
              )}
            </div>
          </>
        )}
      </Loaded>
      {!ended && <Inbox project={project_id} />}
      {starting && <StartChat project={project_id} onClose={() => setStarting(false)} />}
    </Page>
  );
}

function groupOf({ state, coordinator }: Chat): typeof GROUPS[number] {
  if (state === "awaiting_input") return "Needs you";
  return coordinator ? "Subagents" : "Conversations";
}

function Groups({ chats }: { chats: Chat[] }) {
  const nameOf = useProjectNames();
  const groups = Map.groupBy(chats, groupOf);
  const about = (chat: Chat) =>
    joined(" · ", `chat ${chatRef(chat.id)}`, nameOf(chat.project_id), chat.agent, roleOf(chat));
  return (
    <>
      {GROUPS.filter((name) => groups.has(name)).map((name) => (
        <Panel
          flush
          key={name}
          title={
            <>
              {name} <span class="count">{groups.get(name)!.length}</span>
            </>
          }
        >
          <ul>
            {groups.get(name)!.map((chat) => (
              <li key={chat.id}>
                <Entry href={href(`/chats/${chat.id}`)} title={chat.title} about={about(chat)}>
                  <StateBadge state={chat.state} />
                  <span class="wide-only chat-age">
                    <Ago time={chat.updated_at} />
                  </span>
                </Entry>
              </li>
            ))}
          </ul>
        </Panel>
      ))}
    </>
  );
}

function NoChats({ ended, start }: { ended: boolean; start(): void }) {
  if (ended) {
    return (
      <Empty title="No ended chats">Those that you archive, close or hand off come here.</Empty>
    );
  }
  return (
    <Empty title="No open chats">
      <p>A chat is for work that you cannot yet write down as a task.</p>
      <Button onClick={start}>Start a chat</Button>
    </Empty>
  );
}
