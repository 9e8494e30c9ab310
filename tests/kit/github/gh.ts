import { Refusal } from "./hub.ts";
import { answerRest, TOKEN } from "./rest.ts";

/** What gh would print, and its exit code. */
export async function answerGh(hub, { args, stdin }) {
  const flags = (name) => args.filter((_, at) => args[at - 1] === name);
  if (args[0] === "--version") return { stdout: "gh version 2.40.1 (2023-12-13)\n" };
  if (hub.loggedOut) return { code: 4, stderr: "To get started, please run:  gh auth login\n" };
  if (args[1] === "rate_limit") return { stdout: "{}" };
  if (args[0] === "pr" && args[1] === "merge") return merge(hub, args, flags);
  const headers = flags("--header").map((line) => line.split(": "));
  const response = await answerRest(
    hub,
    new Request(args[1], {
      method: flags("--method")[0],
      headers: [...headers, ["authorization", `Bearer ${TOKEN}`]],
      body: stdin || undefined,
    }),
  );
  const head = [...response.headers].map(([name, value]) => `${name}: ${value}\r\n`).join("");
  const stdout = `HTTP/2.0 ${response.status} Status\n${head}\r\n${await response.text()}`;
  return { code: response.ok ? 0 : 1, stdout };
}

function merge(hub, args, flags) {
  const method = ["merge", "squash", "rebase"].find((name) => args.includes(`--${name}`));
  try {
    hub.record({ action: "merge", id: args[2], args });
    hub.merge(args[2], method, flags("--match-head-commit")[0]);
    return {};
  } catch (refusal) {
    if (!(refusal instanceof Refusal)) throw refusal;
    return { code: 1, stderr: `HTTP ${refusal.status}: ${refusal.message}\n` };
  }
}
