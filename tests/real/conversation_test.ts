import assert from "node:assert/strict";
import { exists, PIXEL_BYTES } from "../kit/files.ts";
import { writeFile } from "../kit/installation.ts";
import { testing } from "../kit/slow.ts";
import { until } from "../kit/wait.ts";
import { CLIS } from "./kit/clis.ts";
import { startWithCli } from "./kit/setup.ts";

const count = (text, part) => text.split(part).length - 1;

for (const [name, { shell, model }] of Object.entries(CLIS)) {
  testing({ isSlow: name === "gemini" || name === "pi" })(
    `one conversation with the real ${name}`,
    async (t) => {
      await using app = await startWithCli(name);
      const isSteered = name === "claude" || name === "pi";
      const request = () => app.model.requests.at(-1);
      const untilThere = (file) =>
        shell(`touch in-${file}; until [ -e ${file} ]; do sleep 0.1; done`);
      app.model.script(untilThere("first"), untilThere("second"), { say: "All done." });
      const files = [await app.upload("shot.png", PIXEL_BYTES)];
      const task = await app.addTask({ title: "Remember 42", agent: name, model, files });
      const isIn = (file) =>
        until(`the ${file} tool call`, () => exists(`${task.worktree}/in-${file}`));

      await t.step("an image arrives as an image", async () => {
        await isIn("first");
        assert.match(request(), /image\/png[^]{0,40}iVBOR|iVBOR[^]{0,200}image\/png/);
      });

      await t.step(
        "a message during a tool call arrives once, with the earlier turns",
        async () => {
          await task.say("Use tabs");
          // The others are interrupted for it.
          if (isSteered) writeFile(`${task.worktree}/first`, "");
          await isIn("second");
          assert.equal(count(request(), "Use tabs"), 1);
          assert.match(request(), /Remember 42[^]*in-first[^]*Use tabs/);
        },
      );

      await t.step("after kill -9, the session goes on with what was said meanwhile", async () => {
        if (isSteered) await task.say("Be brief");
        await app.crash();
        if (name === "claude") {
          // Left to itself, it takes the message. pi does so as it shuts down.
          writeFile(`${task.worktree}/second`, "");
          await until("the orphan's request", () => request().includes("Be brief"));
        }
        await app.start();
        const { steps, messages } = await task.reaches("done");
        assert.match(request(), /Remember 42[^]*Use tabs[^]*You were interrupted/);
        for (const { text } of messages.slice(1)) assert.equal(count(request(), text), 1, text);
        assert.equal(steps[1].session_id, steps[0].session_id);
      });

      await t.step("a follow-up remembers the task, and each token counts once", async () => {
        await task.say("Which number?", { files: [await app.upload("b.png", PIXEL_BYTES)] });
        const { steps } = await task.reaches("done");
        assert.match(request(), /Remember 42[^]*All done\.[^]*Which number\?/);
        assert.equal(count(request(), "iVBOR"), 2);
        assert.deepEqual([steps[2].input_tokens, steps[2].output_tokens], [100, 20]);
      });

      await t.step("`now` ends a tool call", async () => {
        app.model.script(untilThere("third"), { say: "Stopped." });
        await task.say("Go on");
        await isIn("third");
        await task.say("Stop that", { now: true });
        assert.equal((await task.reaches("done")).final_message, "Stopped.");
        assert.equal(count(request(), "Stop that"), 1);
      });
    },
  );
}
