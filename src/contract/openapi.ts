import { ERROR_STATUS } from "../base/errors.ts";
import type { Operation } from "./operation.ts";
import { OPERATIONS } from "./operations.ts";
import {
  ENVIRONMENT_FOR,
  ENVIRONMENT_HEADER,
  isIntegerParam,
  type OperationName,
  ROUTES,
} from "./routes.ts";
import * as z from "zod";

type Json = Record<string, unknown>;

const Failure = z.object({
  error: z.object({
    code: z.enum(Object.keys(ERROR_STATUS)),
    message: z.string(),
    details: z.record(z.string(), z.string()).optional(),
    hint: z.string().optional(),
  }),
}).meta({ id: "Error" });

/** The OpenAPI 3.1 document of every operation. */
export function openApiDocument(version: string): Json {
  const schemas: Json = {};
  const paths: Record<string, Json> = {};
  for (const name of Object.keys(ROUTES) as OperationName[]) {
    const [method, path] = ROUTES[name];
    (paths[path] ??= {})[method.toLowerCase()] = describe(name, OPERATIONS[name], schemas);
  }
  return {
    openapi: "3.1.0",
    info: { title: "vincent", version },
    security: [{ token: [] }],
    paths,
    components: { schemas, securitySchemes: { token: { type: "http", scheme: "bearer" } } },
  };
}

function describe(name: OperationName, operation: Operation, schemas: Json): Json {
  const json = (schema: z.ZodType) => ({
    "application/json": { schema: jsonSchema(schema, schemas) },
  });
  const { body, output } = operation;
  const headers = {
    ...operation.headers,
    ...name in ENVIRONMENT_FOR && {
      [ENVIRONMENT_HEADER]: 'The work\'s environment: `{"variables": {…}}`, gzipped, in base64.',
    },
  };
  const content = output &&
    ("media" in output
      ? { [output.media]: { schema: { type: "string" } }, ...output.json && json(output.json) }
      : json(output));
  return {
    operationId: name,
    description: operation.description,
    ...operation.open && { security: [] },
    parameters: parameters(ROUTES[name][1], { ...operation, headers }, schemas),
    requestBody: body &&
      { required: operation.bodyRequired ?? !body.safeParse({}).success, content: json(body) },
    responses: {
      [operation.status ?? (output ? 200 : 204)]: { description: "Success", content },
      default: { description: "Failure", content: json(Failure) },
    },
  };
}

function parameters(path: string, { query, headers = {} }: Operation, schemas: Json): Json[] {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name = ""]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: isIntegerParam(name, path) ? "integer" : "string" },
  }));
  const inQuery = Object.entries<z.ZodType>(query?.shape ?? {}).map(([name, schema]) => ({
    name,
    in: "query",
    required: !schema.safeParse(undefined).success,
    // Every parameter is sent as text; its type is what that text is read as.
    schema: jsonSchema(schema, schemas, "output"),
  }));
  const inHeaders = Object.entries(headers).map(([name, description]) => (
    { name, in: "header", description, schema: { type: "string" } }
  ));
  return [...inPath, ...inQuery, ...inHeaders];
}

/**
 * Converts a schema, moving the named ones inside it to `schemas`. The input view leaves response
 * objects open, which lets later versions add fields.
 */
function jsonSchema(schema: z.ZodType, schemas: Json, io: "input" | "output" = "input"): unknown {
  // zod inlines the root, so a wrapper makes a named root a reference like any other.
  const converted = JSON.stringify(z.toJSONSchema(z.array(schema), { io }));
  const { $defs, items } = JSON.parse(converted.replaceAll("#/$defs/", "#/components/schemas/"));
  Object.assign(schemas, $defs);
  return items;
}
