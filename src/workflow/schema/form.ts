/** The language as rows of form controls. */

import type { Key, Keys, Place, Shape } from "../language/key.ts";
import { CONTAINER, DEFAULTS, FIELD, SANDBOX, WORKFLOW } from "../language/keys.ts";
import { LANE, LANE_TEMPLATE, MERGE } from "../language/lanes.ts";
import { COMMON_KEYS, IDENTITY_KEYS, STEP_TYPES } from "../language/steps.ts";

const CONTEXTS: Place[] = ["body", "parallel", "loop", "merge"];
const COMMON: Keys = { ...IDENTITY_KEYS, ...COMMON_KEYS };

const RECORD_CONTROLS = new Map<Shape, string>([
  [CONTAINER, "container"],
  [SANDBOX, "sandbox"],
  [LANE_TEMPLATE, "lane"],
  [MERGE, "merge"],
]);
const LIST_CONTROLS = new Map<Shape, string>([[FIELD, "fields"], [LANE, "lanes"]]);

export function formSchema() {
  return {
    top_level: rows(WORKFLOW.keys),
    defaults: rows(DEFAULTS.keys),
    field: rows(FIELD.keys),
    common: rows(COMMON),
    lane: rows(LANE.keys),
    merge: rows(MERGE.keys),
    container: rows(CONTAINER.keys),
    sandbox: rows(SANDBOX.keys),
    steps: Object.entries(STEP_TYPES).map(([type, { keys, places, help }]) => {
      // A key that means something else on this type is listed as its own.
      const isCommon = ({ name }: { name: string }) => keys[name] === COMMON[name];
      return {
        type,
        fields: rows(keys).filter((row) => !isCommon(row)),
        common: rows(keys).filter(isCommon).map(({ name }) => name),
        contexts: [...places],
        help,
      };
    }),
    contexts: CONTEXTS,
  };
}

function rows(keys: Keys) {
  return Object.entries(keys).filter(([, key]) => !key.recorded).map(([name, key]) => {
    const choice = key.kind === "list" ? key.of : key;
    return {
      name,
      control: controlOf(key),
      ...choice.kind === "enum" && { values: [...choice.values] },
      ...key.required && { required: true },
      help: key.help,
    };
  });
}

function controlOf(key: Key): string {
  switch (key.kind) {
    case "command":
      return "template";
    case "default":
      return "string";
    case "step":
      return "steps";
    case "record":
      return RECORD_CONTROLS.get(key.shape) ?? "map";
    case "list":
      if (key.of.kind === "step") return "steps";
      return key.of.kind === "record" && LIST_CONTROLS.get(key.of.shape) || "list";
    default:
      return key.kind;
  }
}
