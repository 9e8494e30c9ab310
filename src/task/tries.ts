export const MAX_TRIES = 10;

/** Sibling tasks with the same job, of which a person keeps one. */
export interface Tries {
  ids: number[];
  picked: number | null;
}

export function isUndecided({ tries }: { tries: Tries | null }): boolean {
  return tries !== null && tries.picked === null;
}
