import type { HonoRequest } from "hono";
import * as z from "zod";
import { invalid, notFound, VincentError } from "../../base/errors.ts";
import { isRecord } from "../../base/json.ts";
import { didYouMean } from "../../base/suggest.ts";
import type { Operation } from "../../contract/operation.ts";
import { type Body, OPERATIONS } from "../../contract/operations.ts";
import { isIntegerParam, type OperationName } from "../../contract/routes.ts";
import { readJson } from "./body.ts";

const MAX_FAULTS_SHOWN = 5;

/** Holds a request to its operation's schemas. */
export async function readCall(operation: Operation, req: HonoRequest<string>) {
  const request = req.raw;
  const params = Object.fromEntries(
    Object.entries<string>(req.param()).map((param) => readParam(param, req.path)),
  );
  const query = operation.query ? readQuery(operation.query, req.queries()) : {};
  const body = operation.body ? await readBody(operation, operation.body, request) : {};
  return { params, query, body, request };
}

/** Holds a body that did not come over HTTP to the same schema. */
export function checkBody<Name extends OperationName>(name: Name, body: unknown): Body<Name> {
  const operation: Operation = OPERATIONS[name];
  return check(operation.body!, body, "") as Body<Name>;
}

function readParam([name, text]: [string, string], path: string): [string, string | number] {
  if (!isIntegerParam(name, path)) return [name, text];
  if (/^\d{1,15}$/.test(text)) return [name, Number(text)];
  throw notFound(`${JSON.stringify(text)} is not an id`);
}

/** An empty parameter is one left out, unless being present is all that it has to say. */
function readQuery(schema: z.ZodObject, sent: Record<string, string[] | undefined>): unknown {
  const given = Object.entries(sent).flatMap(([name, texts = []]) => {
    if (!Object.hasOwn(schema.shape, name)) return [];
    const field = schema.shape[name];
    const values = texts.filter((text) => text !== "" || field.safeParse("").success);
    const isList = field instanceof z.ZodOptional && field.unwrap() instanceof z.ZodArray;
    return values.length === 0 ? [] : [[name, isList ? values : values[0]]];
  });
  return check(schema, Object.fromEntries(given), "query parameter ");
}

async function readBody(operation: Operation, schema: z.ZodType, request: Request) {
  const sent = await readJson(request, operation.largeBody === true);
  if (sent === undefined) {
    const nothing = schema.safeParse({});
    if (nothing.success && !operation.bodyRequired) return nothing.data;
    throw new VincentError("invalid_json", "this request needs a JSON body");
  }
  return check(schema, operation.nullable ? sent : withoutNulls(schema, sent), "");
}

/** A null stands for a field left out, but does not excuse an unknown one. */
function withoutNulls(schema: z.ZodType, body: unknown): unknown {
  if (!(schema instanceof z.ZodObject)) return body;
  if (!isRecord(body)) return body;
  return Object.fromEntries(
    Object.entries(body).filter(([key, value]) =>
      value !== null || !Object.hasOwn(schema.shape, key)
    ),
  );
}

function check(schema: z.ZodType, value: unknown, prefix: string): unknown {
  const result = schema.safeParse(value, { error: wording });
  if (result.success) return result.data;
  const faults = result.error.issues.slice(0, MAX_FAULTS_SHOWN).map(({ path, message }) =>
    path.length > 0 ? `${prefix}${path.join(".").slice(0, 300)} ${message}` : message
  );
  const field = result.error.issues[0]?.path.join(".").slice(0, 300);
  throw invalid(faults.join("; "), { field });
}

/** Finishes a sentence that begins with the field's name. */
function wording(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case "invalid_type":
      if (!issue.path?.length) return "the body must be a JSON object";
      return issue.input === undefined ? "is required" : `must be ${TYPE_NAMES[issue.expected]}`;
    case "unrecognized_keys": {
      const known = Object.keys((issue.inst as z.ZodObject).shape);
      const keys = issue.keys.slice(0, MAX_FAULTS_SHOWN);
      return keys.map((key) => `unknown field "${key}"${didYouMean(key, known)}`).join("; ");
    }
    case "invalid_value":
      return `must be one of: ${issue.values.join(", ")}`;
    case "invalid_key":
      return `is a key that ${issue.issues[0]?.message}`;
    case "too_small":
      return issue.origin === "string" || issue.origin === "array"
        ? "must not be empty"
        : `must be at least ${issue.minimum}`;
    case "too_big":
      return `must be at most ${issue.maximum}${issue.origin === "array" ? " entries" : ""}`;
    default:
      return "has a value of the wrong kind or size";
  }
}

const TYPE_NAMES: Record<string, string> = {
  string: "a string",
  number: "a number",
  int: "an integer",
  boolean: "true or false",
  array: "an array",
  object: "an object",
  record: "an object",
};
