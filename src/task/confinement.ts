/** What kept a run's agent, or its check, from the user's files. The last two are nothing. */
export const CONFINEMENTS = ["auto", "strict", "container", "pod", "off", "unavailable"] as const;

export type Confinement = typeof CONFINEMENTS[number];
