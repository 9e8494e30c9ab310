/** Every step type: where it may stand and which keys it takes. */

import type { Step } from "../model.ts";
import { type Key, type Keys, type Place, type Shape, SLUG, WORKFLOW_NAME } from "./key.ts";
import { AGENT_KEYS, ATTEMPT_KEYS, SELECTION_KEYS } from "./keys.ts";
import { DERIVED_FROM, LANE, LANE_TEMPLATE, MERGE } from "./lanes.ts";

export const STEP_TYPE_NAMES = [
  "agent",
  "command",
  "manual",
  "parallel",
  "fan_out",
  "loop",
  "condition",
  "break",
  "include",
] as const satisfies Step["type"][];

/** The keys that every step has. */
export const IDENTITY_KEYS = {
  id: { kind: "string", syntax: SLUG, required: true, help: "The step's key in .Steps" },
  type: { kind: "enum", values: STEP_TYPE_NAMES, required: true, help: "What the step does" },
  name: { kind: "string", help: "What screens call the step; its id by default" },
  resolved_from: {
    kind: "list",
    of: { kind: "string" },
    recorded: "accepted",
    help: "The included workflows that the step came through",
  },
} satisfies Keys;

/** The keys that steps which run a process share; other types take some of them. */
export const COMMON_KEYS = {
  if: { kind: "template", help: "The step runs only if this renders to true" },
  check: { kind: "command", help: "A command that must exit 0 for the attempt to count" },
  check_timeout: { kind: "duration", help: "How long the check may take" },
  ...ATTEMPT_KEYS,
  allow_failure: { kind: "bool", help: "Whether the workflow goes on when this step fails" },
} satisfies Keys;

const GUARDED = { ...IDENTITY_KEYS, if: COMMON_KEYS.if };
const IDLE_TIMEOUT: Key = { kind: "duration", help: "Accepted, but this step never times out" };
const GROUP_TIMEOUT: Key = {
  kind: "duration",
  ownOnly: true,
  help: "How long all of its steps together may take",
};
const MEMBERS = { kind: "list", of: { kind: "step" }, required: true } as const;
const ITEMS = { kind: "list", of: { kind: "template" }, orOne: true } as const;

interface StepType extends Shape {
  help: string;
  places: readonly Place[];
}

export const STEP_TYPES: Readonly<Record<Step["type"], StepType>> = {
  agent: {
    noun: "an agent step",
    help: "Gives a prompt to a coding agent",
    places: ["body", "parallel", "loop", "merge"],
    keys: {
      ...GUARDED,
      prompt: { kind: "template", required: true, help: "What the agent is asked to do" },
      ...AGENT_KEYS,
      ...COMMON_KEYS,
      session: {
        kind: "enum",
        values: ["fresh", "continue"],
        help: "Whether it starts a new session (the default) or continues the agent's last",
      },
      project_check: {
        kind: "bool",
        help: "Whether the project's check runs if files have changed",
      },
      protect: {
        ...ITEMS,
        help: "Globs, one per line, of the paths that the agent may not change",
      },
      inherited: {
        kind: "list",
        of: { kind: "record", shape: { noun: "a selection", keys: SELECTION_KEYS } },
        recorded: "refused",
        help: "The agents, models and efforts in the defaults of included workflows",
      },
    },
  },
  command: {
    noun: "a command step",
    help: "Runs a shell command",
    places: ["body", "parallel", "loop"],
    keys: {
      ...GUARDED,
      run: { kind: "command", required: true, help: "The shell command to run" },
      shell: { kind: "enum", values: ["sh", "pwsh", "cmd"], help: "The shell that runs it" },
      where: {
        kind: "enum",
        values: ["host"],
        help: "Runs it and its check outside the task's container or pod",
      },
      env: {
        kind: "map",
        of: { kind: "string" },
        names: { pattern: /^[^=\0]+$/, rule: 'be a variable\'s name, with no "="' },
        help: "Environment variables, taken as written",
      },
      ...COMMON_KEYS,
    },
  },
  manual: {
    noun: "a manual step",
    help: "Waits for a person to approve or reject",
    places: ["body"],
    keys: {
      ...GUARDED,
      instructions: { kind: "template", required: true, help: "What the person should look at" },
      timeout: IDLE_TIMEOUT,
    },
  },
  parallel: {
    noun: "a parallel step",
    help: "Runs steps side by side in the task's worktree",
    places: ["body"],
    keys: {
      ...GUARDED,
      max_parallel: { kind: "int", min: 1, help: "How many of its steps may run at once" },
      timeout: GROUP_TIMEOUT,
      steps: { ...MEMBERS, help: "The steps to run side by side" },
    },
  },
  fan_out: {
    noun: "a fan_out step",
    help: "Runs lanes as child tasks and merges their branches",
    places: ["body"],
    keys: {
      ...GUARDED,
      for_each: { ...ITEMS, help: "Renders one JSON object per line, each making a lane" },
      lane: { kind: "record", shape: LANE_TEMPLATE, help: "The lane to make from each item" },
      lanes: {
        kind: "list",
        of: { kind: "record", shape: LANE },
        keepEmpty: true,
        help: "The lanes, when they are known in advance",
      },
      derived_from: {
        kind: "record",
        shape: DERIVED_FROM,
        recorded: "refused",
        help: "The templates that the lanes were made from",
      },
      max_lanes: { kind: "int", min: 1, help: "The most lanes that for_each may make" },
      schedule: {
        kind: "enum",
        values: ["barrier", "eager"],
        help: "Start lanes in whole rounds (barrier, the default) or as soon as each is ready",
      },
      merge: { kind: "record", shape: MERGE, help: "What to do when lanes conflict" },
      timeout: IDLE_TIMEOUT,
      max_retries: { kind: "int", min: 0, ownOnly: true, help: "Retries per round; 0 by default" },
      retry_backoff: ATTEMPT_KEYS.retry_backoff,
    },
  },
  loop: {
    noun: "a loop step",
    help: "Repeats steps a number of times or once per item",
    places: ["body"],
    keys: {
      ...GUARDED,
      count: { kind: "int", min: 1, help: "How many times to repeat" },
      for_each: { ...ITEMS, help: "Renders the items, one per line" },
      max_iterations: { kind: "int", min: 1, help: "The most iterations that this loop may have" },
      timeout: GROUP_TIMEOUT,
      steps: { ...MEMBERS, help: "The steps to repeat" },
    },
  },
  condition: {
    noun: "a condition step",
    help: "Ends the task, or a loop's iteration, unless its guard is true",
    places: ["body", "loop"],
    keys: {
      ...IDENTITY_KEYS,
      if: { kind: "template", required: true, help: "What must render to true to go on" },
    },
  },
  break: {
    noun: "a break step",
    help: "Leaves the loop when its guard is true",
    places: ["loop"],
    keys: {
      ...IDENTITY_KEYS,
      if: { kind: "template", required: true, help: "What must render to true to leave the loop" },
    },
  },
  include: {
    noun: "an include step",
    help: "Stands for the steps of another workflow",
    places: ["body", "parallel", "loop"],
    keys: {
      ...IDENTITY_KEYS,
      workflow: {
        kind: "workflow",
        syntax: WORKFLOW_NAME,
        required: true,
        help: "The workflow whose steps go here",
      },
    },
  },
};
