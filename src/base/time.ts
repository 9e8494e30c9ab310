/** RFC 3339 in UTC and whole seconds, as every API time is. */
export function timestamp(epochMs: number): string {
  return new Date(epochMs).toISOString().replace(/\.\d+Z$/, "Z");
}

/** For a file's name: `20260131T235959Z`. */
export function compactTime(epochMs: number): string {
  return new Date(epochMs).toISOString().replace(/[-:]|\.\d+/g, "");
}
