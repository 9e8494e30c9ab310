import assert from "node:assert/strict";
import { startChat } from "../kit/chat.ts";
import { testing } from "../kit/slow.ts";
import { until } from "../kit/wait.ts";
import { CLIS } from "./kit/clis.ts";
import { startWithCli } from "./kit/setup.ts";

const SESSIONS = { claude: ".claude/projects", codex: ".codex/sessions", pi: ".pi/agent/sessions" };

for (const [name, sessions] of Object.entries(SESSIONS)) {
  Deno.test(`the real ${name} carries a chat's conversation from turn to turn`, async () => {
    await using app = await startWithCli(name);
    const chat = await startChat(app, { agent: name, model: CLIS[name].model });
    app.model.script({ say: "Noted: heliotrope." }, { say: "It was 4217." });

    const first = await chat.say("Remember 4217.");
    await app.crashAndRestart();
    const { stdout, stderr } = await app.cli(["chat", "send", chat.id, "Which number?"]);

    assert.equal(stdout, "It was 4217.\n", stderr);
    // The daemon sent only the new message, so the rest came from the CLI's own session.
    const [opening, resumed] = app.model.requests;
    assert.doesNotMatch(opening, /heliotrope|Which number/);
    assert.match(resumed, /Remember 4217\..*Noted: heliotrope\..*Which number\?/s);
    const [, second] = await chat.turns();
    assert.ok(first.session_id);
    assert.deepEqual(
      [second.session_id, second.input_tokens, second.output_tokens, second.cost_usd],
      [first.session_id, 100, 20, first.cost_usd],
    );

    Deno.removeSync(`${app.agentHome}/${sessions}`, { recursive: true });
    const lost = await chat.say("And now?");
    assert.equal(lost.fail_reason, "session_lost", lost.error_message);
    assert.equal((await chat.get()).session_id, first.session_id);
    assert.equal(app.model.requests.length, 2);
  });
}

testing({ isSlow: true })(
  "a chat with the real gemini outlives a first turn that is cancelled",
  async () => {
    await using app = await startWithCli("gemini");
    const chat = await startChat(app, { agent: "gemini", model: CLIS.gemini.model });
    app.model.script({ hang: true }, { say: "Noted." });
    await chat.send("Never mind.");
    await until("the model to be asked", () => app.model.requests.length > 0);
    await chat.act("cancel");

    assert.equal((await chat.say("Hello?")).fail_reason, "session_lost");
    assert.equal((await chat.say("Remember 4217.")).result_text, "Noted.");
  },
);
