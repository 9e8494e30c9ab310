import { changesMadeBy } from "../../git/changes.ts";
import type { Landing } from "./landing.ts";
import { outside, type Work } from "./work.ts";

/** A last paragraph of `Key: value` lines, which is not also the first. */
const ENDS_IN_TRAILERS = /\n\n[\w-]+: .*(\n([\w-]+: |[ \t]).*)*$/;

/** The message of the squash or merge commit. */
export async function landingMessage(landing: Landing, work: Work): Promise<string> {
  const { id, title } = landing.task;
  const { message, strategy } = landing.claim();
  const text = message ??
    (strategy === "squash" ? squashMessage(title, await ownMessages(landing, work)) : title);
  return withTrailer(text.trim(), `Vincent-Task: ${id}`);
}

function squashMessage(title: string, messages: string[]): string {
  // A revision's message is ours, and says nothing of the work.
  const revision = `Revise: ${title}`;
  if (messages.length === 1) return messages[0] === revision ? title : messages[0]!;
  const subjects = new Set(messages.map((message) => message.split("\n")[0]));
  subjects.delete(title);
  subjects.delete(revision);
  return [title, "", ...[...subjects].map((subject) => `* ${subject}`)].join("\n");
}

function withTrailer(message: string, trailer: string): string {
  if (!ENDS_IN_TRAILERS.test(message)) return `${message}\n\n${trailer}`;
  return message.split("\n").includes(trailer) ? message : `${message}\n${trailer}`;
}

/** Oldest first, less merges and the commits that only add or remove what setup wrote. */
async function ownMessages({ repo }: Landing, work: Work): Promise<string[]> {
  const { tip, start, byproducts } = work;
  const read = async (...range: string[]) => {
    const flags = ["--topo-order", "--reverse", "--encoding=UTF-8", "--format=%B%x00"];
    const { text } = await repo.must(["rev-list", ...flags, ...range, "--"]);
    return [...text.matchAll(/commit (\w+)\n([^\0]*)\0/g)]
      .map(([, sha = "", message = ""]) => ({ sha, message: message.trim() }));
  };
  // A commit of the base that was amended still has a message that is not about the task.
  const inherited = await read("--no-merges", start, `^${tip}`);
  const messages = [];
  for (const { sha, message } of await read("--no-merges", tip, "--not", ...outside(work))) {
    if (!message || inherited.some((other) => other.message === message)) continue;
    const changes = byproducts.size > 0 && await changesMadeBy(repo, [sha]);
    if (!changes || changes.some(({ path }) => !byproducts.has(path))) messages.push(message);
  }
  return messages;
}
