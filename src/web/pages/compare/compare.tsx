import { useState } from "preact/hooks";
import { notFound } from "../../../base/errors.ts";
import type { Try } from "../../../contract/tasks/tasks.ts";
import { joined, roughly } from "../../../display/format.ts";
import { reasonWords } from "../../../display/states.ts";
import { tasksNamed } from "../../../display/task/waits.ts";
import { type Query, usePolling, useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href, type PageProps } from "../../shell/router.ts";
import { Button } from "../../ui/controls/button.tsx";
import { moveFocus, useShortcut } from "../../ui/controls/shortcuts.tsx";
import { Badge } from "../../ui/feedback/badge.tsx";
import { Detail } from "../../ui/layout/detail.tsx";
import { Facts, Page } from "../../ui/layout/page.tsx";
import { can, isUnderWay } from "../../ui/task/actions.ts";
import { TasksLinked } from "../../ui/task/links.tsx";
import { NextLink } from "../../ui/task/next.tsx";
import { Size } from "../../ui/task/size.tsx";
import { CheckedLine, Cost, TaskBadge } from "../../ui/task/standing.tsx";
import { Message } from "../chats/message.tsx";
import { Pick } from "../task/actions/pick.tsx";
import { TryDiff } from "./diff.tsx";

export function ComparePage({ params: { id = "" } }: PageProps) {
  const query: Query<Try[]> = useQuery(
    async (signal) => {
      if (!/^\d+$/.test(id)) throw notFound(`no task ${id}`);
      return await api.call("task_compare", { id: Number(id), signal });
    },
    [id],
    ({ type, task_id }) =>
      type.endsWith(".deleted") || (query.data?.some(({ id }) => id === task_id) ?? true),
  );
  // Time and cost grow without an event.
  usePolling(query, (query.data?.some(({ state }) => state === "running") ?? false) && 5_000);
  return (
    <Detail noun="task" name={`Tries of task ${id}`} list={href("/")} query={query}>
      {(tries) => <Comparison tries={tries} />}
    </Detail>
  );
}

function Comparison({ tries }: { tries: Try[] }) {
  const [picking, setPicking] = useState<Try>();
  useShortcut("j", "Next try; Enter picks it", () => moveFocus(".try-head button", 1));
  useShortcut("k", "Previous try", () => moveFocus(".try-head button", -1));
  const { title, project_name, tries: group } = tries[0]!;
  const { ids, picked } = group!;
  const standing = picked ? `task ${picked} was picked` : "those whose check passed come first";
  return (
    <Page
      width="full"
      title={`Compare: ${title}`}
      lead={
        <>
          <span>{project_name}</span>
          <span>
            <TasksLinked text={`The tries are ${tasksNamed(ids)}; ${standing}`} />
          </span>
        </>
      }
      actions={<NextLink here={ids} />}
    >
      <div class="tries">
        {tries.map((each) => <Summary key={each.id} each={each} onPick={() => setPicking(each)} />)}
      </div>
      <div class="tries">{tries.map((each) => <TryDiff key={each.id} task={each} />)}</div>
      {picking && <Pick task={picking} onClose={() => setPicking(undefined)} />}
    </Page>
  );
}

function Summary({ each, onPick }: { each: Try; onPick(): void }) {
  const { id, agent, model, work_ms, final_message, block_reason, changes } = each;
  return (
    <section class="panel try" aria-label={`Task ${id}`}>
      <div class="panel-head row try-head">
        <h2 class="row">
          <a href={href(`/tasks/${id}`)}>#{id}</a>
          <span class="prose">{joined(" ", agent, model)}</span>
          <TaskBadge task={each} />
          {each.tries!.picked === id && <Badge tone="good">Picked</Badge>}
        </h2>
        {can(each, "pick") && <Button onClick={onPick}>Pick #{id}</Button>}
      </div>
      <div class="panel-body">
        <Facts
          rows={[
            ["Check", isUnderWay(each) ? "–" : <CheckedLine key="c" task={each} />],
            ["Size", changes ? <Size key="s" task={each} /> : "–"],
            ["Time", work_ms > 0 ? roughly(work_ms) : "–"],
            ["Cost", <Cost key="$" of={each} />],
            ["Blocked", reasonWords(block_reason)],
          ]}
        />
      </div>
      <div class="panel-body try-message small">
        {final_message
          ? <Message isMarkdown text={final_message} />
          : <p class="muted">No final message</p>}
      </div>
    </section>
  );
}
