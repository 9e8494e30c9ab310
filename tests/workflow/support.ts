import assert from "node:assert/strict";
import { invalid } from "../../src/base/errors.ts";
import { expandWorkflow } from "../../src/workflow/expand.ts";
import { DEFAULT_RULES, parseWorkflow } from "../../src/workflow/parse.ts";

export const parse = (source, rules = DEFAULT_RULES) => parseWorkflow(source, rules);

export function valid(source) {
  const { workflow, errors } = parse(source);
  assert.deepEqual(errors, []);
  return workflow;
}

/** A workflow's source, with each step given in flow style on its own line, from line 3. */
export const withSteps = (...steps) =>
  `name: w\nsteps:\n${steps.map((step) => `  - ${step}\n`).join("")}`;

export const command = (id, more = "") => `{id: ${id}, type: command, run: make, ${more}}`;
export const agent = (id, more = "") => `{id: ${id}, type: agent, prompt: go, ${more}}`;
export const include = (name, id = name) => `{id: ${id}, type: include, workflow: ${name}}`;
export const fanOut = (id, ...lanes) => `{id: ${id}, type: fan_out, lanes: [${lanes.join(", ")}]}`;
export const loop = (id, ...steps) => `{id: ${id}, type: loop, count: 2, steps: [${steps}]}`;
export const group = (id, ...steps) => `{id: ${id}, type: parallel, steps: [${steps}]}`;

/** Expands the workflow `root` of `files`, which maps names to the rest of their source. */
export function expand(files, options = {}) {
  const lookup = (name) => {
    if (!Object.hasOwn(files, name)) throw invalid(`workflow "${name}" not found`);
    return valid(`name: ${name}\n${files[name]}`);
  };
  const limits = { includeDepth: 5, fanOutDepth: 3, fanOutTasks: 64 };
  return expandWorkflow(lookup("root"), {
    lookup,
    os: "linux",
    rules: DEFAULT_RULES,
    ...limits,
    ...options,
  });
}

export const steps = (...list) => `steps: [${list.join(", ")}]\n`;

export const refusal = (message) => ({ name: "VincentError", code: "validation_failed", message });

export const FULL = `
name: Everything
description: Uses every key
platforms: [posix, windows]
x-shared: &shared {max_retries: 0, timeout: 90s}
fields:
  - {name: ticket, label: Ticket, description: Its id, required: true, pattern: '^[A-Z]+-\\d+$'}
  - {name: ratio, type: number, default: 2.50}
  - {name: regions, type: enum, values: [eu, us, 1.0], multiple: true, default: [1.0, eu]}
defaults:
  agent: claude
  model: opus
  effort: high
  permission_mode: restricted
  on_input: deny
  input_timeout: 1.5h
  max_retries: 2
  retry_backoff: 0
  timeout: 2h15m
  container: {image: "", runtime: podman, mount_agent_config: false, network: true, extra_mounts: []}
steps:
  - id: plan
    type: agent
    name: Plan it
    prompt: |
      Plan {{ .Task.Title }}
    check: test -f plan.md
    check_timeout: 1m
    allow_failure: true
    <<: *shared
  - {id: serve, type: command, run: true, shell: sh, env: {PORT: 8080, DEBUG: false, NONE: }}
  - {id: go-on, type: condition, if: true}
  - id: both
    type: parallel
    max_parallel: 2
    timeout: 5m
    steps: [{id: lint, type: command, run: lint}, {id: more, type: include, workflow: checks}]
  - id: again
    type: loop
    for_each: '{{ .Steps.plan.Result }}'
    max_iterations: 20
    steps: [{id: out, type: break, if: '{{ .Loop.IsLast }}'}]
  - id: split
    type: fan_out
    schedule: eager
    max_retries: 1
    retry_backoff: 250ms
    lanes:
      - {id: api, workflow: api, agent: codex, effort: low, priority: -1, fields: {part: 1}}
      - {id: ui, needs: api, if: 'true', steps: [{id: plan, type: command, run: make}]}
    merge: {on_conflict: agent, agent: {id: resolve, prompt: 'Correct {{ .Conflicts }}'}}
  - id: port
    type: fan_out
    for_each: [a, b]
    max_lanes: 8
    lane: {id: '{{ .Item.id }}', needs: '{{ .Item.after }}', workflow: port-one}
  - {id: review, type: manual, instructions: Look, timeout: 1h}
`;
