/** Every error code of the API, with its HTTP status. */
export const ERROR_STATUS = {
  invalid_json: 400,
  validation_failed: 400,
  agent_cannot_resume: 400,
  unauthorized: 401,
  forbidden_host: 403,
  delegation_forbidden: 403,
  person_required: 403,
  not_found: 404,
  method_not_allowed: 405,
  request_timeout: 408,
  invalid_state: 409,
  task_locked_by_chat: 409,
  task_has_no_worktree: 409,
  chat_cap_reached: 409,
  spend_cap_reached: 409,
  chat_linked_to_task: 409,
  subagent_cap_reached: 409,
  peer_open: 409,
  repo_operation_in_progress: 409,
  payload_too_large: 413,
  unsupported_media_type: 415,
  internal: 500,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

export interface ErrorExtras extends ErrorOptions {
  /** Facts for programs to match on. */
  details?: Record<string, string>;
  /** The field of the request that is at fault, such as `fields.ticket`. It joins `details`. */
  field?: string;
  /** What the user can do about it. */
  hint?: string;
}

/** A problem that the user can fix. It reaches every client whole, without a stack trace. */
export class VincentError extends Error {
  override name = "VincentError";
  readonly details?: Record<string, string>;
  readonly hint?: string;

  constructor(readonly code: ErrorCode, message: string, extras: ErrorExtras = {}) {
    super(message, extras);
    const { details, field } = extras;
    this.details = field ? { ...details, field } : details;
    this.hint = extras.hint;
  }
}

export function invalid(message: string, extras?: ErrorExtras): VincentError {
  return new VincentError("validation_failed", message, extras);
}

export function notFound(message: string, extras?: ErrorExtras): VincentError {
  return new VincentError("not_found", message, extras);
}

export function conflict(message: string, extras?: ErrorExtras): VincentError {
  return new VincentError("invalid_state", message, extras);
}

/** Blames `field` for what `work` finds invalid, where that serves several and cannot tell which. */
export async function atField<Result>(field: string, work: () => Result): Promise<Awaited<Result>> {
  try {
    return await work();
  } catch (cause) {
    if (!(cause instanceof VincentError) || cause.code !== "validation_failed") throw cause;
    const { code, message, details, hint } = cause;
    throw new VincentError(code, message, { details, hint, field, cause });
  }
}

export function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  const [, path] = REFUSED_SHARE.exec(message) ?? [];
  return path ? onNetwork(path) : message;
}

/** Deno's words, which go on to name a flag that a user cannot give. */
const REFUSED_SHARE = /^Requires all access to "(\\\\(?!\.\\)[^"]*)"/;

/** On Windows, Deno keeps a program that has limited permissions from every `\\server\share`. */
export function isRefusedShare(error: unknown): boolean {
  return error instanceof Error && REFUSED_SHARE.test(error.message);
}

function onNetwork(path: string): string {
  return `${path} is a network path, which vincent cannot use on Windows. ` +
    "Use a folder on a local disk; for files in WSL, run vincent in WSL.";
}
