import { chatRef } from "../../../base/chat-id.ts";
import { fileNames } from "../../../display/task/messages.ts";
import { sandboxFact } from "../../../display/task/sandbox.ts";
import type { TaskDetail } from "../../../contract/tasks/tasks.ts";
import { briefCost, type Cost, joined, tokens } from "../../../display/format.ts";
import { capWords, portWords, totals, treeCostWords } from "../../../display/task/facts.ts";
import { tasksNamed } from "../../../display/task/waits.ts";
import { href } from "../../shell/router.ts";
import { OutsideLink } from "../../ui/controls/button.tsx";
import { withControlsNamed } from "../../ui/feedback/controls-named.ts";
import { Facts, Panel } from "../../ui/layout/page.tsx";
import { Ago } from "../../ui/layout/time.tsx";
import { TasksLinked } from "../../ui/task/links.tsx";

const LONG_DESCRIPTION = 400;

export function About({ task }: { task: TaskDetail }) {
  const { github_issue: issue, github_pull: pull, source_chat_id: chat } = task;
  const { tries } = task;
  const spent = totals(task.steps ?? []);
  return (
    <Panel title="About">
      <Description text={task.description} />
      <Facts
        rows={[
          ["Workflow", task.workflow],
          ...Object.entries(task.fields ?? {}),
          ["Agent", joined(" ", task.agent_override, task.model_override, task.effort_override)],
          ["After", task.after.length > 0 && <TasksLinked key="a" text={tasksNamed(task.after)} />],
          [
            "Tries",
            tries && <a key="n" href={href(`/tasks/${task.id}/compare`)}>{tasksNamed(tries.ids)}
            </a>,
          ],
          ["Lands", task.land && "by itself, once it is done and its check has passed"],
          ["Session", task.session && <code key="s">{task.session.id}</code>],
          ["Files", (task.messages ?? []).map(fileNames).filter(Boolean).join(", ")],
          ["Permissions", task.restricted && "restricted"],
          ["Sandbox", withControlsNamed(sandboxFact(task) || "")],
          ["Priority", task.priority !== 0 && task.priority],
          ["Cost", treeCostWords(task, inCents)],
          ["Cost cap", capWords(task)],
          ["Tokens", tokens(spent.input_tokens, spent.output_tokens)],
          [
            "Issue",
            issue && <OutsideLink key="i" url={issue.url}>{issue.repo}#{issue.number}</OutsideLink>,
          ],
          ["Pull request", pull && !pull.suppressed && `${pull.repo}#${pull.number}`],
          ["From", chat && <a key="c" href={href(`/chats/${chat}`)}>Chat {chatRef(chat)}</a>],
          ["Created", <Ago key="t" time={task.created_at} />],
          ["Base", task.base_sha && <code key="b">{task.base_sha.slice(0, 7)}</code>],
          ["Worktree", task.worktree_path && <code key="w">{task.worktree_path}</code>],
          [
            "Port",
            task.port && <OutsideLink key="p" url={task.port_url}>{portWords(task)}</OutsideLink>,
          ],
          ["Shell", task.worktree_path && <code key="x">vincent task exec {task.id}</code>],
        ]}
      />
    </Panel>
  );
}

function inCents({ cost_usd, cost_incomplete }: Cost): string {
  return cost_usd === null
    ? ""
    : briefCost({ cost_usd }) + (cost_incomplete ? " (incomplete)" : "");
}

function Description({ text }: { text: string }) {
  if (!text) return null;
  const whole = <p class="prose small">{text}</p>;
  if (text.length <= LONG_DESCRIPTION) return whole;
  return (
    <details>
      <summary class="truncate small">{text.slice(0, 100)}</summary>
      {whole}
    </details>
  );
}
