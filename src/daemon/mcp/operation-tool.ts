import * as z from "zod";
import type { Operation } from "../../contract/operation.ts";
import { OPERATIONS } from "../../contract/operations.ts";
import { isIntegerParam, type OperationName, ROUTES } from "../../contract/routes.ts";
import { callerOf, vouchFor } from "../authority/principal.ts";
import { describeSchema, readArguments } from "./arguments.ts";
import { resultOf, transcriptPaging } from "./result.ts";
import type { Tool } from "./tool.ts";

const PARAMETER = /\{(\w+)\}/g;

const Segment = z.union([z.string(), z.number()], { error: "must be a string or a number" })
  .transform(String)
  // A URL resolves the dots away, which would lead to another route.
  .refine((text) => !/^\.{0,2}$/.test(text) && text.isWellFormed(), { error: "is not a name" });
const QueryValue = z.union([z.string(), z.number(), z.boolean()], { error: "must be a string" });
const Query = z.record(z.string(), QueryValue.transform(String), { error: "must be an object" });
const Body = z.record(z.string(), z.unknown(), { error: "must be an object" });
const Key = z.string({ error: "must be a string" })
  .regex(/^[\x20-\x7e]*$/, "must be printable ASCII");

interface Arguments {
  query?: Record<string, string>;
  body?: Record<string, unknown>;
  idempotency_key?: string;
  [parameter: string]: unknown;
}

/** An argument as it is listed, and as it is read: the route judges what is inside it. */
type Shapes = Record<string, [listed: z.ZodType, read: z.ZodType]>;

/** The tool that sends an operation's request. */
export function operationTool(name: OperationName, forSteps: boolean): Tool {
  const operation: Operation = OPERATIONS[name];
  const [method] = ROUTES[name];
  const speaksOfItself = forSteps && name === "step_status";
  const shapes = Object.entries(shapesOf(name, speaksOfItself));
  const read = z.strictObject(Object.fromEntries(shapes.map(([key, [, shape]]) => [key, shape])));
  const bodyKeys = keysOf(operation.body);
  const queryKeys = keysOf(method === "GET" ? operation.query : undefined);
  // An object with no keys is accepted, but not worth a model's attention.
  const empty: Record<string, boolean> = { body: !bodyKeys, query: !queryKeys };
  const shown = shapes.filter(([key]) => !empty[key]);
  const listed = z.object(Object.fromEntries(shown.map(([key, [shape]]) => [key, shape])));
  const paging = queryKeys
    ? `Page or narrow it with \`query\`: ${queryKeys}.`
    : "This tool cannot page; the HTTP API gives it whole.";
  return {
    listing: {
      name,
      description: [
        operation.description,
        bodyKeys && `Body keys: ${bodyKeys}.`,
        speaksOfItself && "`id` and `step_id` default to your own.",
      ].filter(Boolean).join(" "),
      inputSchema: describeSchema(listed),
      ...method === "GET" && { annotations: { readOnlyHint: true } },
    },
    async call(given, { principal, api, signal }) {
      const run = callerOf(principal)?.run;
      const own = speaksOfItself && { id: run?.task_id, step_id: run?.step_id };
      const asked: Arguments = { ...own, ...readArguments(read, given) };
      return resultOf(
        await api(vouchFor(requestFor(name, asked, signal), principal)),
        (head) => name === "task_transcript" ? transcriptPaging(head, asked.query) : paging,
      );
    },
  };
}

function shapesOf(name: OperationName, optionalPath: boolean): Shapes {
  const { query, body }: Operation = OPERATIONS[name];
  const [method, path] = ROUTES[name];
  const shapes: Shapes = {};
  for (const [, parameter = ""] of path.matchAll(PARAMETER)) {
    const listed = isIntegerParam(parameter, path) ? z.int() : z.string();
    shapes[parameter] = optionalPath ? [listed.optional(), Segment.optional()] : [listed, Segment];
  }
  const orAbsent = (schema: z.ZodType) => schema.safeParse({}).success ? schema.optional() : schema;
  if (method === "GET") shapes.query = [orAbsent(query ?? z.object({})), Query.optional()];
  else if (body) shapes.body = [orAbsent(body), Body.optional()];
  if (name === "task_create") {
    const listed = z.string().describe("Repeating a call with its key gives the same task");
    shapes.idempotency_key = [listed.optional(), Key.optional()];
  }
  return shapes;
}

function keysOf(schema?: z.ZodType): string {
  return schema instanceof z.ZodObject ? Object.keys(schema.shape).join(", ") : "";
}

function requestFor(name: OperationName, asked: Arguments, signal: AbortSignal): Request {
  const [method, pattern] = ROUTES[name];
  const path = pattern.replace(PARAMETER, (_, key) => encodeURIComponent(String(asked[key])));
  const headers = new Headers({ host: "localhost", "content-type": "application/json" });
  if (asked.idempotency_key) headers.set("idempotency-key", asked.idempotency_key);
  const url = `http://localhost${path}?${new URLSearchParams(asked.query)}`;
  // A body with no required key is listed as optional, though its route may insist on one.
  const body = JSON.stringify(asked.body ?? ("body" in OPERATIONS[name] ? {} : undefined));
  return new Request(url, { method, headers, body, signal });
}
