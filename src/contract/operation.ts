import type * as z from "zod";

/** Those who may call an operation, most trusted first. Each may call all that later ones may. */
export const ACCESS_LEVELS = ["none", "clients", "chats", "steps", "restricted"] as const;

/**
 * The least trusted agent that may call an operation: none, an MCP client that a person set up, the
 * agent of a chat, that of a workflow step, or a restricted one.
 */
export type AgentAccess = typeof ACCESS_LEVELS[number];

/** A response that its handler builds itself, such as a stream. */
export interface Media {
  media: string;
  /** What it is instead when it is JSON. */
  json?: z.ZodType;
}

/** One thing that the API does. Routing, validation, client types and OpenAPI derive from it. */
export interface Operation {
  description: string;
  agents: AgentAccess;
  /** Needs no token. */
  open?: true;
  query?: z.ZodObject;
  /** Request headers that it reads, with what each is for. */
  headers?: Record<string, string>;
  body?: z.ZodType;
  /** The body must be sent even when all its fields are optional. */
  bodyRequired?: true;
  /** Raises the body limit from 64 KiB to 4 MiB. */
  largeBody?: true;
  /** `null` means something in this body; elsewhere it stands for a field left out. */
  nullable?: true;
  /** Default 200, or 204 without an output. */
  status?: 201 | 202;
  output?: z.ZodType | Media;
}
