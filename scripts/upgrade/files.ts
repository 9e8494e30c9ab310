// What the fixture's user wrote: workflows, a project file, a trigger and the agent's script.

/** Shell text that waits until `$SCRATCH/go` exists, and fails if the directory is removed. */
export const hold = (name: string) =>
  `touch "$SCRATCH/held-${name}"; ` +
  `until [ -e "$SCRATCH/go" ]; do [ -d "$SCRATCH" ] || exit 1; sleep 0.1; done`;

const note = (what: string) => `echo "${what} $VINCENT_TASK_ID $VINCENT_PORT" >> "$SCRATCH/log"`;
const commit = (file: string, text = file) =>
  `echo ${text} >> ${file} && git add -A && git commit -qm "Write ${file}"`;
const command = (id: string, run: string, more = {}) => ({ id, type: "command", run, ...more });
const agent = (id: string, prompt: string, more = {}) => ({ id, type: "agent", prompt, ...more });
const gate = { id: "review", type: "manual", instructions: "Look at it." };
const fixed = command("fixed", `echo trying; test -e "$SCRATCH/go"`);

export const WORKFLOWS = {
  write: [command("write", commit("{{ .Task.Fields.file }}", "$VINCENT_TASK_ID"))],
  gated: [
    agent("draft", "[draft]", { check: "test -e draft.txt" }),
    command("before", "echo $VINCENT_PORT > port.txt; echo remembered"),
    gate,
    command("after", commit("port.txt", "$VINCENT_PORT {{ .Steps.before.Result }}")),
  ],
  failing: [fixed, command("write", commit("fixed.txt"))],
  split: [{
    id: "split",
    type: "fan_out",
    lanes: [
      { id: "quick", steps: [command("left", commit("left.txt"))] },
      { id: "stuck", steps: [fixed, command("right", commit("right.txt"))] },
    ],
  }],
  looping: [{
    id: "each",
    type: "loop",
    for_each: ["one", "two", "three"],
    steps: [command(
      "item",
      `if [ {{ .Loop.Item }} = two ]; then ${hold("step")}; fi; ` +
        commit("items.txt", "{{ .Loop.Item }}"),
      { max_retries: 0 },
    )],
  }],
  asking: [agent("ask", "[ask]", { max_retries: 0 })],
  polish: [
    agent("polish", "[polish]", {
      model: "haiku",
      check: "test ! -e broken.txt # {{ .Task.Fields.tone }}",
      max_retries: 0,
    }),
    gate,
    command("finish", commit("finished.txt", "{{ .Task.Fields.tone }}")),
  ],
};

export const PROJECT = {
  setup: `echo ready; ${note("setup")}`,
  check: `if [ -e slow.txt ]; then ${hold("landing")}; fi; ${note("check")}`,
  teardown: `echo cleared; ${note("teardown")}`,
};

export const TRIGGER = {
  id: "alerts",
  enabled: true,
  source: {
    type: "http",
    project: 1,
    signature: { scheme: "github_hmac_sha256", secret_env: "ALERTS_SECRET" },
  },
  match: { level: "high" },
  action: {
    type: "create_task",
    title: "Alert {{ .Event.id }}",
    workflow: "write",
    fields: { file: "alert-{{ .Event.id }}.txt" },
  },
  overrun: "queue_serial",
};

/** For tests/kit/scripted-claude.js, which takes the first whose `when` is in the prompt. */
export const TURNS = [
  { when: "[repair]", run: `${hold("repair")}; rm broken.txt` },
  { when: "[break]", run: `echo revised > revised.txt; [ -e "$SCRATCH/go" ] || touch broken.txt` },
  { when: "[revise]", run: "echo revised >> revised.txt", say: "Revised." },
  { when: "[draft]", run: commit("draft.txt"), cost: 0.25, tokens: 1200 },
  { when: "[polish]", run: commit("polished.txt"), cost: 0.5 },
  { when: "[ask]", questions: [{ question: "Which colour?", options: [{ label: "red" }] }] },
  { when: "[fail]", error: "It went wrong." },
  { when: "[hang]", hang: true },
  { when: "[slow chat]", run: hold("chat") },
  { when: "[slow subagent]", run: hold("subagent") },
  { when: "[queued]", run: `${hold("message")}; ${commit("queued.txt")}`, say: "Caught up." },
  { when: "[both]", run: `for r in */; do (cd $r && ${commit("both.txt")}); done` },
  { when: "[commit]", run: commit("agent.txt"), say: "Committed." },
  { when: "[note]", run: "echo unsaved >> note.txt", say: "Noted." },
  { when: "conflict", run: "sed -i.bak '/^[<=>]/d' shared.txt; rm *.bak; git add -A" },
];
