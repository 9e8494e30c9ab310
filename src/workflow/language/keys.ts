/** Every key outside steps. The reader, the writer and the schemas all follow these tables. */

import { SANDBOX_MODES, SANDBOX_PATH, type SandboxSettings } from "../sandbox.ts";
import type { AgentOptions, ContainerOptions, Defaults, Field, Workflow } from "../model.ts";
import { type Key, type Keys, type Shape, SLUG, WORKFLOW_NAME } from "./key.ts";

export const SELECTION_KEYS = {
  agent: { kind: "agent", help: "The agent to run, such as claude or codex" },
  model: { kind: "model", help: "The model to ask the agent for" },
  effort: { kind: "effort", help: "How hard the model should think" },
} satisfies Keys;

export const AGENT_KEYS = {
  ...SELECTION_KEYS,
  permission_mode: {
    kind: "enum",
    values: ["full-auto", "restricted"],
    help: "Whether the agent may do anything (the default) or only what its own limits allow",
  },
  on_input: {
    kind: "enum",
    values: ["wait", "deny", "require"],
    help: "When the agent asks: wait for a person, deny, or wait and require an agent that can ask",
  },
  input_timeout: { kind: "duration", help: "How long each question may wait for its answer" },
  fallback: {
    kind: "list",
    of: { kind: "agent" },
    orOne: true,
    distinct: true,
    keepEmpty: true,
    help: "The agents that take over, in order, when one is out of quota or unavailable",
  },
} satisfies Record<keyof AgentOptions, Key>;

export const ATTEMPT_KEYS = {
  timeout: { kind: "duration", help: "How long each attempt may take" },
  max_retries: { kind: "int", min: 0, help: "Attempts allowed after the first; 1 by default" },
  retry_backoff: { kind: "duration", zero: true, help: "The pause before each automatic retry" },
} satisfies Keys;

export const CONTAINER: Shape = {
  noun: "the container block",
  keys: {
    image: { kind: "string", keepEmpty: true, help: 'The image to run in; "" means the host' },
    runtime: {
      kind: "string",
      keepEmpty: true,
      syntax: { pattern: /^\S*$/, rule: "name one program, such as docker or podman" },
      help: "The docker-compatible program that runs the container, or kubernetes",
    },
    mount_agent_config: { kind: "bool", help: "Whether the agents' logins are mounted inside" },
    network: { kind: "bool", help: "Whether the container has a network" },
    extra_mounts: {
      kind: "list",
      keepEmpty: true,
      of: {
        kind: "string",
        syntax: {
          pattern: /^\/[^:]*:\/[^:]*(:r[ow])?$/,
          rule: "be two absolute paths, as in /host/dir:/container/dir, then :ro or :rw if wanted",
        },
      },
      help: "More directories to mount, in place of the daemon's list",
    },
  } satisfies Record<keyof ContainerOptions, Key>,
};

const SANDBOX_PATHS = { kind: "list", of: { kind: "string", syntax: SANDBOX_PATH } } as const;

export const SANDBOX: Shape = {
  noun: "the sandbox block",
  keys: {
    mode: { kind: "enum", values: SANDBOX_MODES, help: "How closely its agents are confined" },
    writable: { ...SANDBOX_PATHS, help: "More folders that its agents may write to" },
    hidden: { ...SANDBOX_PATHS, help: "More files and folders that its agents cannot read" },
  } satisfies Record<keyof SandboxSettings, Key>,
};

export const DEFAULTS: Shape = {
  noun: "the defaults block",
  keys: {
    ...AGENT_KEYS,
    ...ATTEMPT_KEYS,
    container: { kind: "record", shape: CONTAINER, help: "Changes to the container settings" },
    sandbox: { kind: "record", shape: SANDBOX, help: "Changes to the sandbox settings" },
  } satisfies Record<keyof Defaults, Key>,
};

export const FIELD: Shape = {
  noun: "a field",
  keys: {
    name: { kind: "string", syntax: SLUG, required: true, help: "The field's key in .Task.Fields" },
    label: { kind: "string", help: "What forms call the field; its name by default" },
    description: { kind: "text", help: "Guidance for whoever fills the field in" },
    type: {
      kind: "enum",
      values: ["string", "integer", "number", "boolean", "enum"],
      otherwise: "string",
      help: "The kind of value that the field accepts",
    },
    required: { kind: "bool", otherwise: false, help: "Whether every task must have a value" },
    pattern: { kind: "string", help: "An RE2 expression to be found in a string field's value" },
    values: {
      kind: "list",
      distinct: true,
      of: {
        kind: "string",
        syntax: { pattern: /^[^,]*$/, rule: "have no comma, since commas separate choices" },
      },
      help: "The choices of an enum field",
    },
    multiple: { kind: "bool", help: "Whether several of an enum's choices may be picked" },
    default: { kind: "default", help: "Fills a required field left out; otherwise a suggestion" },
  } satisfies Record<keyof Field, Key>,
};

export const WORKFLOW: Shape = {
  noun: "a workflow",
  ignoredPrefix: "x-",
  keys: {
    name: {
      kind: "string",
      syntax: WORKFLOW_NAME,
      required: true,
      help: "The name by which tasks and other workflows ask for this one",
    },
    description: { kind: "text", help: "What the workflow is for, as lists show it" },
    platforms: {
      kind: "list",
      distinct: true,
      of: { kind: "enum", values: ["linux", "darwin", "windows", "posix"] },
      help: "The systems that can run it; all of them by default",
    },
    fields: {
      kind: "list",
      of: { kind: "record", shape: FIELD },
      otherwise: [],
      help: "The inputs that a task gives",
    },
    defaults: { kind: "record", shape: DEFAULTS, otherwise: {}, help: "Settings for every step" },
    steps: { kind: "list", of: { kind: "step" }, required: true, help: "The steps, run in order" },
  } satisfies Record<keyof Workflow, Key>,
};
