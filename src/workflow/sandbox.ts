// The sandbox that settings and workflows ask for.

/** Loosest first. */
export const SANDBOX_MODES = ["off", "auto", "strict"] as const;

export type SandboxMode = typeof SANDBOX_MODES[number];

export interface SandboxSettings {
  mode: SandboxMode;
  writable: string[];
  hidden: string[];
}

export const SANDBOX_PATH = {
  pattern: /^(\/|(~|\$VINCENT_CONFIG_DIR|\$VINCENT_PROJECT_PATH)(\/|$))/,
  rule: "start with /, ~/, $VINCENT_CONFIG_DIR or $VINCENT_PROJECT_PATH",
};

export function stricter(one: SandboxMode, other: SandboxMode): SandboxMode {
  return SANDBOX_MODES.indexOf(one) > SANDBOX_MODES.indexOf(other) ? one : other;
}

/** A workflow's mode replaces the one beneath it, and its paths are added. */
export function overlaySandbox(
  under: SandboxSettings,
  { mode = under.mode, writable = [], hidden = [] }: Partial<SandboxSettings> = {},
): SandboxSettings {
  return {
    mode,
    writable: union(under.writable, writable),
    hidden: union(under.hidden.filter((path) => !writable.includes(path)), hidden),
  };
}

/**
 * A task has one sandbox, so it takes in the paths of a workflow that it includes or runs as a lane.
 * It is strict if that one is, unless it names a mode itself.
 */
export function mergeSandboxes(
  own: Partial<SandboxSettings> = {},
  borrowed: Partial<SandboxSettings> = {},
): Partial<SandboxSettings> {
  return {
    ...borrowed.mode === "strict" && { mode: "strict" },
    ...own,
    writable: union(own.writable, borrowed.writable),
    hidden: union(own.hidden, borrowed.hidden),
  };
}

/** What `other` allows and `own` does not, if anything, in words that follow "it would". */
export function excessOver(own: SandboxSettings, other: SandboxSettings): string | undefined {
  if (own.mode === "off") return undefined;
  if (stricter(own.mode, other.mode) !== other.mode) return `run with sandbox.mode ${other.mode}`;
  const opened = other.writable.find((path) => !own.writable.includes(path));
  const shown = own.hidden.find((path) => !other.hidden.includes(path));
  return opened ? `be able to write to ${opened}` : shown && `be able to read ${shown}`;
}

function union(some: string[] = [], more: string[] = []): string[] {
  return [...new Set([...some, ...more])];
}
