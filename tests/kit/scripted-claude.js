// Stands in for Claude Code: speaks its stream-json protocol and does what the test scripted.
// The turns are described at `scriptAgent` in installation.ts.
const [directory, ...args] = Deno.args;
const print = (line) => console.log(JSON.stringify({ session_id, ...line }));

async function* messages() {
  let pending = "";
  for await (const text of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
    const lines = (pending + text).split("\n");
    pending = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

/** Takes the first free number in a series, safely among agents that run at once. */
function claim(series) {
  for (let number = 0;; number++) {
    try {
      Deno.mkdirSync(`${directory}/${series}-${number}`);
      return number;
    } catch (error) {
      if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
    }
  }
}

function chooseTurn(prompt) {
  const turns = JSON.parse(Deno.readTextFileSync(`${directory}/turns.json`));
  const ordered = turns.filter((turn) => !turn.when);
  return turns.find((turn) => turn.when && prompt.includes(turn.when)) ??
    ordered[Math.min(claim("turn"), ordered.length - 1)] ?? {};
}

function runTool(command) {
  const call = { type: "tool_use", id: "call_1", name: "Bash", input: { command } };
  print({ type: "assistant", message: { content: [call] } });
  const { stdout, success } = new Deno.Command("sh", { args: ["-c", command] }).outputSync();
  const content = new TextDecoder().decode(stdout);
  const result = { type: "tool_result", tool_use_id: "call_1", content, is_error: !success };
  print({ type: "user", message: { content: [result] } });
}

async function ask(tool_name, input) {
  const request = { subtype: "can_use_tool", tool_name, input };
  print({ type: "control_request", request_id: "request_1", request });
  return JSON.stringify((await inbox.next()).value?.response.response);
}

const inbox = messages();
const opening = (await inbox.next()).value;
const [{ text: prompt }, ...images] = opening.message.content;
const number = claim("call");
const call = `${directory}/call-${number}`;
const resumed = args.includes("--resume") ? args[args.indexOf("--resume") + 1] : undefined;
const session_id = resumed ?? (number === 0 ? "scripted" : `scripted-${number}`);
const env = Deno.env.toObject();
const facts = { prompt, images, resumed, args, pid: Deno.pid, cwd: Deno.cwd(), env };
Deno.writeTextFileSync(`${call}/partial`, JSON.stringify(facts));
Deno.renameSync(`${call}/partial`, `${call}/call.json`);

const turn = chooseTurn(prompt);
let text = turn.error ?? turn.say ?? "Done.";
if (turn.forgets) {
  console.error(`No conversation found with session ID: ${resumed}`);
  Deno.exit(1);
}
const begin = ({ uuid }) =>
  print({ type: "command_lifecycle", command_uuid: uuid, state: "started" });
if (turn.listens) begin(opening);
print({ type: "system", subtype: "init", cwd: Deno.cwd(), tools: ["Bash"] });
if (turn.questions) text = await ask("AskUserQuestion", { questions: turn.questions });
for (const command of [turn.permission ?? []].flat()) text = await ask("Bash", { command });
turn.lines?.forEach(print);
for (const file of Object.entries(turn.write ?? {})) Deno.writeTextFileSync(...file);
if (turn.run) runTool(turn.run);
if (turn.listens && !turn.hang) {
  const message = (await inbox.next()).value;
  begin(message);
  text = message.message.content[0].text;
}
if (turn.hang) await new Promise(() => setInterval(() => {}, 60_000));
if (turn.resetsAt) {
  const rate_limit_info = { status: "rejected", resetsAt: turn.resetsAt };
  print({ type: "rate_limit_event", rate_limit_info });
}
print({ type: "assistant", message: { content: [{ type: "text", text }] } });
print({
  type: "result",
  subtype: "success",
  is_error: Boolean(turn.error),
  api_error: turn.apiError,
  result: text,
  num_turns: 1,
  duration_ms: 5,
  total_cost_usd: turn.cost ?? 0.01,
  usage: { input_tokens: turn.tokens ?? 100, output_tokens: 20 },
  ...turn.result,
});
if (turn.linger) await new Promise(() => setInterval(() => {}, 60_000));
Deno.exit(turn.exit ?? (turn.error ? 1 : 0));
