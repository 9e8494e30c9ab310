// deno task capture: stages some tasks with the scripted agent, opens the board in tmux, and puts
// what the terminal shows into the README.
import { startApp } from "../kit/app.ts";
import { writeFile } from "../kit/installation.ts";
import { ROOT } from "../kit/program.ts";
import { agent, command, gate } from "../kit/steps.ts";
import { openTerminal } from "../real/kit/terminal.ts";

const BLOCK = /(<!-- deno task capture -->\n\n```text\n)[^]*?(```)/;

const implement = agent("implement", "{{.Task.Title}}", { max_retries: 0 });
await using app = await startApp({
  config: { max_parallel_tasks: 4 },
  workflows: {
    feature: [implement, command("test", "! test -e broken"), gate("review")],
    fix: [implement, command("test", "true")],
  },
  agent: [
    { when: "typo", run: "echo fixed > typo.txt", cost: 0.06 },
    { when: "redirect", cost: 0.42 },
    { when: "parser", run: "touch broken", cost: 1.18 },
    { when: "sessions", questions: [{ question: "Redis or a cookie?" }] },
    "hang",
  ],
});
await app.ok("PATCH", `/v1/projects/${app.project.id}`, { name: "shop" });

for (
  const [workflow, title, state] of [
    ["fix", "Fix a typo in the invoice", "done"],
    ["feature", "Fix the login redirect", "awaiting_gate"],
    ["feature", "Upgrade the parser", "blocked"],
    ["feature", "Keep sessions over a deploy", "awaiting_input"],
    ["feature", "Add CSV export", "running"],
  ]
) await (await app.addTask({ workflow, title })).reaches(state);
await app.task(1).act("land");
await app.task(5).runs("implement");
await app.ok("POST", "/v1/tasks/5/steps/implement/status", { message: "3 of 5 files" });

writeFile(`${app.dataDir}/tui.json`, '{"warned": true}');
await using terminal = await openTerminal(app, { columns: 96 });
await terminal.type("vincent");
await terminal.shows(/3 of 5 files.*landed/s);
const board = (await terminal.screen()).replace(/ +$/gm, "").trim();

const readme = Deno.readTextFileSync(`${ROOT}/README.md`);
if (!BLOCK.test(readme)) throw new Error("README.md has no block for the capture");
const captured = readme.replace(BLOCK, (_, opening, closing) => `${opening}${board}\n${closing}`);
Deno.writeTextFileSync(`${ROOT}/README.md`, captured);
console.log(board);
