import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import {
  blockAdvice,
  CONTROLS,
  textWithControls,
  withControls,
} from "../../src/display/controls.ts";
import { paint } from "../../src/display/text.ts";
import { adviceInSource, typedIn } from "./advice.ts";

/** What no UI can do, so that the advice stays a command to type. */
const NO_CONTROL = {
  web: /^vincent (web|update|skills|daemon (start|stop|restart|restore))\b/,
  tui:
    /^vincent (init|web|update|skills|daemon (start|stop|restart|restore))\b|^vincent project add 7 --name|^--(name|default-branch)\b/,
};

/** By file, what reaches only the command line, an agent or the log, or is part of another text. */
const NEVER_SHOWN = {
  "authoring/project.ts": /^vincent init/,
  "chats/delegation/refusals.ts": /^vincent (send|chat` commands)/,
  "chats/delegation/scratch.ts": /./,
  "chats/delegation/subagents.ts": /^--project/,
  "chats/finish.ts": /^--branch/,
  "maintenance/backup/restore.ts": /^--force/,
  "maintenance/import.ts": /^--project/,
  "maintenance/update/install.ts": /^--require-signature/,
  "shipping/land/order.ts": /^--onto/,
  "store/file/copy.ts": /^--force/,
  "task/editable.ts": /^--step/,
  "workflow/schema/json-schema.ts": /^vincent workflow$/,
};

function sourceOf(...folders) {
  return folders.map((folder) => join(import.meta.dirname, "../../src", folder)).flatMap((root) =>
    readdirSync(root, { recursive: true })
      .filter((file) => /\.tsx?$/.test(file) && file !== "controls.ts")
      .map((file) => Deno.readTextFileSync(join(root, file)))
  ).join("\n");
}

Deno.test("no advice of the daemon's tells a UI's user to type what that UI has a control for", () => {
  const advice = adviceInSource();
  assert.ok(advice.length > 100, "the search for advice has stopped finding it");
  const left = ["web", "tui"].flatMap((ui) =>
    advice.flatMap(({ file, text }) =>
      typedIn(withControls(ui, text, 7))
        .filter((typed) => !NO_CONTROL[ui].test(typed) && !NEVER_SHOWN[file]?.test(typed))
        .map((typed) => `${ui}, from ${file}: ${typed}`)
    )
  );
  assert.deepEqual(left, [], `Add a line to src/display/controls.ts for:\n${left.join("\n")}`);
});

Deno.test("every control that advice names is one that its UI has", () => {
  const missing = ["web", "tui"].flatMap((ui, column) => {
    const source = sourceOf(ui, "display");
    return CONTROLS.flatMap((rule) => rule[column + 1]?.match(/(?<=“)[^”]+/g) ?? [])
      .filter((label) => !new RegExp(`["\`>]\\s*${label}\\s*["\`<{]`).test(source))
      .map((label) => `${ui}: ${label}`);
  });
  assert.deepEqual(missing, []);
});

Deno.test("advice says whose control it names, and leaves whole a command that it does not know", () => {
  const cases = {
    "More: vincent task retry 7 --max-task-cost-usd AMOUNT": "More: “Raise the cap”",
    "An agent (vincent task repair 7 --prompt …), then: vincent task retry 7":
      "An agent (“Repair”), then: “Retry”",
    "Together: vincent task land 5 6 7": "Together: “Land”",
    "So: vincent task land 3 && vincent task sync 4 --resolve":
      "So: “Land” in task 3, then “Sync and resolve” in task 4",
    "Close that first: vincent chat close c12": "Close that first: “Close the chat” in chat c12",
    "First: vincent config set max_task_cost_usd 2.5":
      "First: set max_task_cost_usd to 2.5 under “Settings”",
    "So: vincent task retry 17 --novel": "So: vincent task retry 17 --novel",
  };
  for (const [advice, shown] of Object.entries(cases)) {
    assert.equal(withControls("web", advice, 7), shown);
  }
  assert.equal(
    blockAdvice("tui", "echo vincent task skip 7\nexit 1\nThen: vincent task retry 7", 7),
    "echo vincent task skip 7\nexit 1\nThen: “Retry the step”",
  );
});

Deno.test("styled advice, as in the doctor's report, names controls and keeps its styles", () => {
  const row = (advice) => ["landed ", 3, paint.yellow(`To free it: ${advice}`)];
  assert.deepEqual(
    textWithControls("tui", row("vincent task archive --landed")),
    row("“Archive all that have landed”"),
  );
});
