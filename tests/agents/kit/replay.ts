import { parseLines } from "./bench.ts";

export const RECORDINGS = new URL("../../fixtures/agent-streams/", import.meta.url);
export const RUNS = JSON.parse(Deno.readTextFileSync(new URL("runs.json", RECORDINGS)));

export const recordedText = (name) => Deno.readTextFileSync(new URL(`${name}.jsonl`, RECORDINGS));
export const recording = (name) => parseLines(recordedText(name));

const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`;
export const print = (message) =>
  `printf '%s\\n' ${quote(typeof message === "string" ? message : JSON.stringify(message))}`;

const READ_LINE = `IFS= read -r line || exit 90; printf '%s\\n' "$line" >> "$HOME/stdin"`;
const READ_REST = `cat >> "$HOME/stdin"`;

/** Claude Code waits for its requests to be answered before it reports on their tools. */
function claudeLines(messages) {
  let open = 0;
  return [
    READ_LINE,
    ...messages.flatMap((message) => {
      if (message.type === "control_request") open++;
      if (message.type === "control_cancel_request") open--;
      const waits = message.type === "user" ? open : 0;
      open -= waits;
      return [...Array(waits).fill(READ_LINE), print(message)];
    }),
  ];
}

/** pi is asked for its session, and then given the prompt. */
const piLines = (messages) => [READ_LINE, READ_LINE, ...messages.map(print)];

/** An ACP agent answers each request under the id that it came with. */
function acpLines(messages) {
  const awaitRequest = `${READ_LINE}; id=\${line#*'"id":'}; id=\${id%%,*}`;
  return [
    awaitRequest,
    ...messages.flatMap((message, index) => {
      if (message.method) return [print(message), ..."id" in message ? [READ_LINE] : []];
      const { id: _, ...rest } = message;
      const response = `printf '{"id":%s,%s\\n' "$id" ${quote(JSON.stringify(rest).slice(1))}`;
      return index < messages.length - 1 ? [response, awaitRequest] : [response];
    }),
  ];
}

/**
 * Installs a stand-in for `adapter` that prints `messages`, keeping to the turns of a two-way
 * exchange, and returns the agent's name. It leaves its arguments and stdin in the bench's root.
 * `after` is shell text to run in place of waiting for stdin to close and exiting with `exit`.
 */
export function replay(bench, adapter, messages, { exit = 0, stderr = "", after, version } = {}) {
  const turns = { acp: acpLines, pi: piLines, claude: !version && claudeLines }[adapter];
  const stays = adapter === "pi"
    ? /^agent_(end|settled)$/.test(messages.at(-1)?.type) &&
      !messages.at(-1).messages?.at(-1).errorMessage
    : messages.length > 0;
  const script = [
    `[ "$1" = --version ] && { echo '${version ?? "2.1.358"}'; exit; }`,
    `printf '%s\\n' "$@" > "$HOME/args"; : > "$HOME/stdin"`,
    `printf %s ${quote(stderr)} >&2`,
    ...turns ? turns(messages) : [READ_REST, ...messages.map(print)],
    // Like the real ones, a two-way stand-in that has given its result stays until stdin closes.
    after ?? `${stays ? READ_REST : ":"}; exit ${exit}`,
  ];
  const configured = adapter === "acp" || adapter === "text";
  const name = configured ? `my-${adapter}` : adapter;
  bench.install(name, script.join("\n"), configured && adapter);
  return name;
}

export const argsOf = (bench) => bench.read("args").split("\n").filter(Boolean);
export const stdinOf = (bench) =>
  parseLines(bench.read("stdin")).map(({ uuid: _random, ...line }) => line);
