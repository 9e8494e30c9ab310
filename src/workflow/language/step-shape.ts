/** Decides which keys a step is read by, and words the faults of keys that do not belong. */

import { nearest } from "../../base/suggest.ts";
import type { Node } from "../../yaml/tree.ts";
import type { Step } from "../model.ts";
import type { Keys, Shape } from "./key.ts";
import { COMMON_KEYS, IDENTITY_KEYS, STEP_TYPE_NAMES, STEP_TYPES } from "./steps.ts";
import { quoted, series, suggestion } from "./wording.ts";

export type MapNode = Extract<Node, { kind: "map" }>;

/** For a step whose type cannot even be guessed: any step's keys, none of them required. */
export const UNTYPED_STEP: Shape = {
  noun: "a step",
  keys: {
    ...Object.fromEntries(
      Object.values(STEP_TYPES)
        .flatMap((type) => Object.entries(type.keys))
        .map(([name, key]) => [name, { ...key, required: false }]),
    ),
    ...IDENTITY_KEYS,
  },
};

/** The type that a step names or, so that its other faults can be found, seems to mean. */
export function likelyType(step: MapNode, implied?: Step["type"]): Step["type"] | undefined {
  const named = step.entries.find(({ key }) => key === "type")?.value;
  const spelled = named?.kind === "scalar" ? nearest(named.text, STEP_TYPE_NAMES) : undefined;
  const telling = step.entries.map(({ key }) => key).filter((key) =>
    takes(UNTYPED_STEP.keys, key) && !takes(IDENTITY_KEYS, key) && !takes(COMMON_KEYS, key)
  );
  const fits = (type: Step["type"]) =>
    telling.length > 0 && telling.every((key) => takes(STEP_TYPES[type].keys, key));
  return STEP_TYPE_NAMES.find((type) => type === spelled) ?? implied ?? STEP_TYPE_NAMES.find(fits);
}

/** The step types that take `key`. */
export function typesTaking(key: string): string[] {
  return STEP_TYPE_NAMES.filter((type) => takes(STEP_TYPES[type].keys, key));
}

export function misplacedKeyFault(key: string, shape: Shape): string {
  const owners = series(typesTaking(key), "and");
  return `"${key}" is not allowed on ${shape.noun}, only on ${owners} steps; move or remove it`;
}

export function unknownKeyFault(key: string, shape: Shape): string {
  const known = Object.keys(shape.keys).filter((name) => !shape.keys[name]?.recorded);
  return `unknown key ${quoted(key)}${
    suggestion(key, known, `${shape.noun} takes ${known.join(", ")}`)
  }`;
}

export function takes(keys: Keys, name: string): boolean {
  return Object.hasOwn(keys, name);
}
