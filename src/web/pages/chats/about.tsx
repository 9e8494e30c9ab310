import { chatRef } from "../../../base/chat-id.ts";
import { plural } from "../../../base/text.ts";
import type { Chat, Turn } from "../../../contract/chats/chats.ts";
import { coordinatorWords } from "../../../display/chat.ts";
import { joined, tokens } from "../../../display/format.ts";
import { totals } from "../../../display/task/facts.ts";
import { eventsOf, useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href } from "../../shell/router.ts";
import { StateBadge } from "../../ui/feedback/badge.tsx";
import { Entry } from "../../ui/layout/entry.tsx";
import { Facts, Panel } from "../../ui/layout/page.tsx";
import { Ago } from "../../ui/layout/time.tsx";
import { Cost } from "../../ui/task/standing.tsx";

export function About({ chat, turns }: { chat: Chat; turns: Turn[] }) {
  const spent = totals(turns);
  const unpriced =
    turns.filter((turn) => turn.ended_at && (turn.cost_usd === null || turn.cost_incomplete))
      .length;
  const task = chat.linked_task_id ?? chat.handoff_task_id;
  const linkTo = (id?: number) => id && <a href={href(`/chats/${id}`)}>Chat {chatRef(id)}</a>;
  const paths = chat.worktrees?.map(({ path }) => path).join("\n") || chat.worktree_path;
  const cost = spent.cost_usd === null ? unpriced > 0 && "Unknown" : (
    <>
      <Cost of={{ cost_usd: spent.cost_usd }} />
      {unpriced > 0 && ` + ${plural(unpriced, "turn")} unknown`}
    </>
  );
  return (
    <Panel title="About">
      <Facts
        rows={[
          ["Agent", joined(" · ", chat.agent, chat.model, chat.effort)],
          ["Permissions", chat.restricted ? "Restricted" : "Full-auto"],
          ["Task", task && <a key="task" href={href(`/tasks/${task}`)}>#{task}</a>],
          ["Reports to", linkTo(coordinatorOf(chat)) ?? chat.coordinator],
          ["Peer of", linkTo(chat.peer_of)],
          ["Cost", cost],
          ["Tokens", tokens(spent.input_tokens, spent.output_tokens)],
          ["Started", <Ago key="started" time={chat.created_at} />],
          ["Worktree", paths && <code key="paths" class="prose">{paths}</code>],
        ]}
      />
    </Panel>
  );
}

/** The open subagents that report to `chat`, and their results that it has not yet been given. */
export function Subagents({ chat: { id, project_id } }: { chat: Chat }) {
  const coordinator = `chat:${id}`;
  const { data } = useQuery(
    (signal) =>
      Promise.all([
        api.call("chat_list", { signal }),
        api.call("inbox_read", { query: { project_id, coordinator }, signal }),
      ]),
    [id],
    eventsOf("chat.", "inbox."),
  );
  const subagents = data?.[0].chats.filter((each) => each.coordinator === coordinator) ?? [];
  const waiting = data?.[1].items.length ?? 0;
  if (subagents.length + waiting === 0) return null;
  return (
    <Panel flush title="Subagents">
      <ul>
        {subagents.map((each) => (
          <li key={each.id}>
            <Entry
              href={href(`/chats/${each.id}`)}
              title={each.title}
              about={`chat ${chatRef(each.id)} · ${each.agent}`}
            >
              <StateBadge state={each.state} />
            </Entry>
          </li>
        ))}
      </ul>
      {waiting > 0 && (
        <p class="panel-body hint">{plural(waiting, "result")} in this chat's inbox</p>
      )}
    </Panel>
  );
}

/** The chat that started this subagent, unless a session outside vincent did. */
function coordinatorOf({ coordinator }: Chat): number | undefined {
  return coordinator?.startsWith("chat:") ? Number(coordinator.slice("chat:".length)) : undefined;
}

/** Whom or what a chat works for, if it is not a free one. */
export function roleOf({ coordinator, linked_task_id }: Chat): string | undefined {
  if (coordinator) return `subagent of ${coordinatorWords(coordinator)}`;
  return linked_task_id ? `on task #${linked_task_id}` : undefined;
}
