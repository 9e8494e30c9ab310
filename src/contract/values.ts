import * as z from "zod";
import { byteLength, KIB } from "../base/text.ts";

/** A string of at most `maxBytes` in UTF-8. */
export function text(maxBytes: number) {
  return z.string().refine((value) => byteLength(value) <= maxBytes, {
    error: `is over the limit of ${maxBytes} bytes`,
  }).meta({ description: `At most ${maxBytes} bytes` });
}

export const MAX_ENTRIES = 100;

export function boundedMap<Value extends z.ZodType>(maxKeyBytes: number, value: Value) {
  return z.record(text(maxKeyBytes), value).refine(
    (map) => Object.keys(map).length <= MAX_ENTRIES,
    { error: `holds more than ${MAX_ENTRIES} entries` },
  );
}

export const Fields = boundedMap(256, text(64 * KIB));
export const Name = text(512);
export const Time = z.string().meta({ format: "date-time" });
export const Count = z.int();
export const Empty = z.strictObject({});

export const selection = {
  agent: Name.optional(),
  model: Name.optional(),
  effort: Name.optional(),
};

/** Query parameters arrive as text; these give what the text means. */
export const query = {
  integer: (min: number) =>
    z.string().regex(/^-?\d+$/, "must be an integer").transform(Number).pipe(z.int().min(min)),
  boolean: z.stringbool({ truthy: ["true"], falsy: ["false"], case: "sensitive" }),
  /** On when present with any value but `false` or `0`. */
  flag: z.string().transform((value) => value !== "false" && value !== "0").pipe(z.boolean()),
  time: z.iso.datetime({ offset: true, error: "must be an RFC 3339 time" }),
};

export const Decision = text(KIB).describe(
  "The `decision` that was read with what is being decided. A stale one is refused",
);

export const Tree = text(KIB).describe(
  "The `tree` of the diff that was reviewed. A stale one is refused",
);

/** How a person settles the suspect files of a landing or a push. */
export const fileChoices = {
  include: z.array(text(4 * KIB)).describe("Suspect paths to take all the same").optional(),
  exclude: z.array(text(4 * KIB)).describe("Paths to leave behind").optional(),
};

/** How much of a patch is wanted. */
export const patchExtent = {
  abridged: query.flag.describe("Leave out the changes of the largest files"),
  path: text(4 * KIB).min(1).describe("Only this file or folder, however large"),
};
