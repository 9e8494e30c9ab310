// The flags by which a command applies only to what its user saw.

export interface DecisionOption {
  decision?: string;
}

export const DECISION_FLAG = [
  "--decision <value>",
  "only if it still waits on what `show` gave this value for",
] as const;

export interface TreeOption {
  tree?: string;
}

export const TREE_FLAG = [
  "--tree <tree>",
  "only if the task's files are still those of this `task diff --stat`",
] as const;
