// What must differ from the answers of e2a1869, as its daemon was stopped in the middle of work.
const later = (is, was) => is > (was ?? "");
const lastLine = (pattern) => (lines) => pattern.test(lines.at(-1));

const cutShort = (step) => ({
  updated_at: later,
  [`steps.${step}.state`]: "interrupted",
  [`steps.${step}.failure_reason`]: "interrupted",
  [`steps.${step}.finished_at`]: later,
});
const runAgain = (step) => ({ ...cutShort(step), "steps.added": `${step} running` });
const turnCutShort = (seq) => ({ updated_at: later, [`turns.${seq}.state`]: "interrupted" });

/** The two agents that were cut short count as attempts, and the repair faults a first try. */
const counted = (total, { attempts, tries, passes }) => ({
  [`${total}.attempts`]: attempts,
  [`${total}.cost_unknown`]: (is, was) => is > was,
  [`${total}.first_tries`]: tries,
  [`${total}.first_try_passes`]: passes,
});

/** The diff of a landed task is now what it changed on the base. */
const landedDiff = (diff) => diff.endsWith("@@ -1 +1,2 @@\n 16\n+18\n");

const EITHER_WAY = {
  "task Resolved": { diff: landedDiff, "diff.sections.0.diff": landedDiff },
  "chat Free": { ...turnCutShort(4), state: "idle" },
  "chat Asking": { ...turnCutShort(1), state: "idle", pending_input: undefined },
  stats: {
    ...counted("total", { attempts: 12, tries: 9, passes: 8 }),
    ...counted("groups.claude.total", { attempts: 12, tries: 9, passes: 8 }),
    ...counted("groups..total", { attempts: 8, tries: 5, passes: 5 }),
    ...counted("groups.write.total", { attempts: 6, tries: 4, passes: 3 }),
    "total.first_try_rate": 8 / 9,
    "groups.claude.total.first_try_rate": 8 / 9,
    "groups.write.total.first_try_rate": 3 / 4,
    // The group with no name is of chats, which have no workflow.
    "groups.added": ", asking",
    "chats.turns": 9,
    "chats.cost_unknown": 3,
    "subagents.turns": 4,
    "subagents.cost_unknown": 1,
  },
};

export const AFTER_A_CRASH = {
  ...EITHER_WAY,
  "task Half made": { updated_at: later },
  "task Asking": runAgain("ask"),
  "task Running": runAgain("item"),
  "task Landing": runAgain("__land"),
  "task Revision under repair": runAgain("__repair"),
  "chat Busy subagent": {
    ...turnCutShort(1),
    queued_messages: 0,
    "turns.added": "[queued] running",
    "peek.lines": lastLine(/held-message/),
  },
  inbox: { "items.added": "Busy subagent interrupted", pending: 1 },
};

const paused = {
  state: "paused",
  updated_at: later,
  available_actions: (actions) => actions.includes("resume"),
};
const notLanding = {
  landing: null,
  land_failure: (failure) => failure.reason === "interrupted",
  updated_at: later,
};

/** A restore starts nothing by itself. */
export const AFTER_A_RESTORE = {
  ...EITHER_WAY,
  "task Half made": paused,
  "task Asking": { ...paused, ...cutShort("ask"), pending_input: undefined },
  "task Running": { ...paused, ...cutShort("item") },
  "task Revision under repair": { ...paused, ...cutShort("__repair") },
  "task Queued": paused,
  "task Follow-up queued": paused,
  "task Repair queued": paused,
  "task Revision queued": paused,
  "task Landing": { ...notLanding, ...cutShort("__land") },
  "task Landing queued": notLanding,
  "chat Busy subagent": {
    ...turnCutShort(1),
    state: "idle",
    queued_messages: 0,
    "peek.state": "idle",
    "peek.lines": lastLine(/The daemon stopped during the turn/),
  },
  projects: { "repo.slots_used": 0, "manual.slots_used": 0 },
  inbox: { "items.added": "Busy subagent not_started, Busy subagent interrupted", pending: 0 },
};
