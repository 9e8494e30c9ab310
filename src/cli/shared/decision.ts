export interface DecisionOption {
  decision?: string;
}

export const DECISION_FLAG = [
  "--decision <value>",
  "only if it still waits on what `show` gave this value for",
] as const;
