import assert from "node:assert/strict";
import { testing } from "../kit/slow.ts";
import { Bench } from "../agents/kit/bench.ts";
import { CLIS } from "./kit/clis.ts";
import { setUpCli } from "./kit/setup.ts";

for (const name of Object.keys(CLIS)) {
  testing({ isSlow: name === "gemini" })(
    `the real ${name} resumes a session, counting each turn once`,
    async () => {
      await using cli = await setUpCli(name);
      await using bench = new Bench();
      bench.settings[name] = cli.setting;
      bench.env = cli.env;
      const model = CLIS[name].model ?? "";
      cli.model.script({ say: "Noted." }, { say: "42" });

      const first = await bench.run(name, { model, prompt: "Remember 42." });
      assert.deepEqual(first.verdict, { kind: "succeeded" });
      const resume = first.sessionId;
      const second = await bench.run(name, { model, prompt: "Which?", resume, usedBefore: first });

      assert.deepEqual(second.verdict, { kind: "succeeded" });
      assert.match(cli.model.requests.at(-1), /Remember 42\./);
      assert.deepEqual([second.text, second.sessionId], ["42", resume]);
      assert.deepEqual([second.inputTokens, second.outputTokens], [100, 20]);
      assert.equal(second.costUsd, first.costUsd);

      const lost = await bench.run(name, { model, resume: "00000000-0000-4000-8000-000000000000" });
      assert.equal(lost.verdict.sessionLost, true, lost.verdict.message);
    },
  );
}
