// What the board's filter selects. Actions go to all that it shows, so a state or an id is exact.
import { chatRef } from "../../../base/chat-id.ts";
import type { Chat } from "../../../contract/chats/chats.ts";
import type { TaskRow } from "../../../contract/tasks/tasks.ts";
import { reasonWords, stateWords } from "../../../display/states.ts";
import { awaitsReview, needsYou } from "../../../display/task/attention.ts";
import { CHECKED_WORDS } from "../../../display/task/checked.ts";
import { landingWord } from "../../../display/task/landing.ts";
import { TASK_STATES } from "../../../task/states.ts";
import { matches } from "../../layout/list.ts";
import { hasNoChanges, isPassedOver } from "../standing.ts";

interface Subject {
  /** The names that are true of it: its `#id`, and those of `STATES`. */
  names: string[];
  title: string;
  /** What else may be searched for. */
  text: string;
}

const STATES = [
  ...TASK_STATES.flatMap((state) => [state, stateWords(state)]),
  ...Object.values(CHECKED_WORDS).map(({ label }) => label),
  ...["landing", "landed", "not landed", "no changes", "not picked", "needs you", "to review"],
];

/** The leftmost match wins, so `not landed` is taken before `landed`. */
const NAME = new RegExp(`(?<!\\S)(?:${STATES.join("|")}|#\\d+)(?!\\S)`, "g");

function fits(filter: string, { names, title, text }: Subject): boolean {
  const query = filter.toLowerCase().replace(/\s+/g, " ");
  const rest = query.replace(NAME, "").replace(/ +/g, " ").trim();
  // In `landing page`, the first word is no state.
  if (rest && title.toLowerCase().includes(query)) return true;
  if (!(query.match(NAME) ?? []).every((name) => names.includes(name))) return false;
  const isTyped = (word: string) => names.some((name) => beginsName(word, name));
  return isTyped(rest) ||
    rest.split(" ").every((word) => isTyped(word) || matches(word, `${title} ${text}`));
}

/** `rev` is on its way to `needs review`, but `land` is not to `not landed`. */
function beginsName(typed: string, name: string): boolean {
  return name.startsWith(typed) || (!/^not? /.test(name) && name.includes(` ${typed}`));
}

export function taskFits(filter: string, task: TaskRow): boolean {
  const { id, title, state, project_name, workflow, branch_name, block_reason, agent } = task;
  const names = [
    ...[`#${id}`, state, stateWords(state), landingWord(task)],
    state === "done" && (hasNoChanges(task) ? "no changes" : CHECKED_WORDS[task.checked].label),
    isPassedOver(task) && "not picked",
    needsYou(task) && "needs you",
    awaitsReview(task) && "to review",
  ].filter((name) => typeof name === "string");
  const text = [id, project_name, workflow, branch_name, agent, block_reason];
  return fits(filter, { names, title, text: [...text, reasonWords(block_reason)].join(" ") });
}

export function chatFits(filter: string, { id, title, state }: Chat): boolean {
  const names = [state, stateWords(state), "needs you"];
  return fits(filter, { names, title, text: `chat ${chatRef(id)} asking` });
}
