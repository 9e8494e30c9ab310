/** Descendants inherit this variable, which finds them wherever in the process table they go. */
export const MARKER_VARIABLE = "VINCENT_PROCESS_MARKER";

/**
 * A fresh marker. One made `within` another can be ended alone, and is also found by a search for
 * the outer one.
 */
export function newMarker(within?: string): string {
  return within ? `${within}.${crypto.randomUUID()}` : crypto.randomUUID();
}

/** Of this daemon's own helpers, such as git. After a crash, the next daemon waits for them. */
export const HELPERS_MARKER: string = newMarker();

export function fallsUnder(carried: string, marker: string): boolean {
  return marker !== "" && (carried === marker || carried.startsWith(`${marker}.`));
}
