import type { Caller } from "../../runs/mcp/endpoints.ts";

// Kept beside the request and not in a header, so that nothing from outside can claim to be a step.
const CALLERS = new WeakMap<Request, Caller>();

export function attribute(request: Request, caller: Caller): void {
  CALLERS.set(request, caller);
}

/** The step whose tool call this request is. */
export function callerOf(request: Request): Caller | undefined {
  return CALLERS.get(request);
}
