// The daemon's advice names commands and flags. On a page, the way on is a control.

/** By the verb after `vincent task`. */
const CONTROLS: Record<string, string> = {
  archive: "“Archive”",
  cancel: "“Cancel task”",
  delete: "“Delete”",
  diff: "“Review”",
  edit: "“After” under “Edit”",
  land: "“Land”",
  pause: "“Pause”",
  pick: "“Pick”",
  repair: "“Repair”",
  resume: "“Resume”",
  retry: "“Retry”",
  say: "the message box",
  skip: "“Skip step”",
  sync: "“Sync”",
  transcript: "“Activity”",
};

/** Where the first flag leads to another control than its verb does. */
const FLAGGED: Record<string, string> = {
  "land --cancel": "“Stop landing”",
  "land --include": "“Choose what lands”",
  "land --onto": "“Onto” under “Land”",
  "land --resolve": "“Land and resolve”",
  "land --strategy": "“Squash” under “Land”",
  "retry --branch": "“Retry with changes”",
  "retry --check": "“Retry with changes”",
  "retry --drop-lane": "“Retry with changes”",
  "retry --edit": "“Retry with changes”",
  "retry --max-task-cost-usd": "“Raise the cap”",
  "retry --prompt": "“Retry with changes”",
  "retry --run": "“Retry with changes”",
  "sync --resolve": "“Sync and resolve”",
};

const PHRASES: Record<string, string> = {
  "Leave out --no-check or --land": "Choose a check, or untick “Land it without a review”",
  "started with --no-check": "started with no check",
  "another with --base-branch": "another under “Base branch”",
  "another with --agent": "another under “Agent”",
  "that: --base-branch": "that, set “Base branch” to",
  ", or --exclude PATH": "",
  "--edit --step MEMBER": "--edit",
  " && vincent task": ", then vincent task",
};

const COMMAND = /vincent task ([a-z]+)((?: \d+)+)(?: (--[a-z-]+)(?: [^\s,)]+)?| TEXT| "[^"]*")?/g;

/** `advice` with controls for its commands. Those of tasks other than `here` say whose they are. */
export function withControlsNamed(advice: string, here?: number): string {
  const phrased = Object.entries(PHRASES)
    .reduce((text, [flag, control]) => text.replaceAll(flag, control), advice);
  return phrased.replace(COMMAND, (command, verb: string, ids: string, flag?: string) => {
    const control = FLAGGED[`${verb} ${flag}`] ?? CONTROLS[verb];
    if (!control) return command;
    // Landing the last of several offers to land those before it.
    const id = Number(ids.split(" ").at(-1));
    return id === here ? control : `${control} in task ${id}`;
  });
}
