import initial from "../../embedded/migrations/001-initial.sql" with { type: "text" };
import github from "../../embedded/migrations/002-github.sql" with { type: "text" };
import triggers from "../../embedded/migrations/003-triggers.sql" with { type: "text" };
import landing from "../../embedded/migrations/004-landing.sql" with { type: "text" };
import stats from "../../embedded/migrations/005-stats.sql" with { type: "text" };
import containers from "../../embedded/migrations/006-containers.sql" with { type: "text" };
import review from "../../embedded/migrations/007-review.sql" with { type: "text" };
import chats from "../../embedded/migrations/008-chats.sql" with { type: "text" };
import chains from "../../embedded/migrations/009-chains.sql" with { type: "text" };
import delegation from "../../embedded/migrations/010-delegation.sql" with { type: "text" };
import listings from "../../embedded/migrations/011-listings.sql" with { type: "text" };
import turnStats from "../../embedded/migrations/012-turn-stats.sql" with { type: "text" };
import endedRound from "../../embedded/migrations/013-ended-round.sql" with { type: "text" };
import toArchive from "../../embedded/migrations/014-to-archive.sql" with { type: "text" };
import checks from "../../embedded/migrations/015-checks.sql" with { type: "text" };
import runs from "../../embedded/migrations/016-runs.sql" with { type: "text" };
import workspaces from "../../embedded/migrations/017-workspaces.sql" with { type: "text" };
import extraWork from "../../embedded/migrations/018-extra-work.sql" with { type: "text" };
import actors from "../../embedded/migrations/019-actors.sql" with { type: "text" };
import sandbox from "../../embedded/migrations/020-sandbox.sql" with { type: "text" };
import spend from "../../embedded/migrations/021-spend.sql" with { type: "text" };
import checkpoints from "../../embedded/migrations/022-checkpoints.sql" with { type: "text" };
import messages from "../../embedded/migrations/023-messages.sql" with { type: "text" };
import dependencies from "../../embedded/migrations/024-dependencies.sql" with { type: "text" };
import search from "../../embedded/migrations/025-search.sql" with { type: "text" };
import cluster from "../../embedded/migrations/026-cluster.sql" with { type: "text" };
import triggerRepeats from "../../embedded/migrations/027-trigger-repeats.sql" with {
  type: "text",
};
import commentEdits from "../../embedded/migrations/028-comment-edits.sql" with { type: "text" };
import editedChecks from "../../embedded/migrations/029-edited-checks.sql" with { type: "text" };

/** Append only: a database's `user_version` is the number of these that it has had. */
export const MIGRATIONS: readonly string[] = [
  initial,
  github,
  triggers,
  landing,
  stats,
  containers,
  review,
  chats,
  chains,
  delegation,
  listings,
  turnStats,
  endedRound,
  toArchive,
  checks,
  runs,
  workspaces,
  extraWork,
  actors,
  sandbox,
  spend,
  checkpoints,
  messages,
  dependencies,
  search,
  cluster,
  triggerRepeats,
  commentEdits,
  editedChecks,
];
