import { SandboxError } from "../../process/sandbox/sandbox.ts";
import { messageOf, VincentError } from "../../base/errors.ts";
import type { LandFailure } from "../../contract/tasks/landing.ts";
import { WorkRefused } from "../../engine/outgoing/errors.ts";
import { listPaths, RepositoryError } from "../../git/errors.ts";
import type { Obstacle } from "../../git/landing/advance.ts";
import { ContainerError } from "../../process/container/runtime.ts";
import type { LandReason } from "../../task/landing.ts";

/** A conflict can name every file of a repository, and the failure travels with each listing. */
const MAX_PATHS = 200;

/** Ends a landing without moving the base. */
export class Refusal extends Error {
  override name = "Refusal";
  readonly failure: LandFailure;

  constructor(reason: LandReason, detail: string, hint: string, paths: string[] = []) {
    super(detail);
    this.failure = { reason, detail, hint, paths: paths.slice(0, MAX_PATHS) };
  }
}

export function withdrawn(): Refusal {
  return new Refusal("canceled", "The landing was given up.", "");
}

export function failureOf(error: unknown): LandFailure {
  if (error instanceof Refusal) return error.failure;
  const detail = messageOf(error);
  if (error instanceof WorkRefused) {
    const reason = error.reason === "unmatched_path" ? "suspect_files" : error.reason;
    return { reason, detail, hint: error.hint, paths: error.paths };
  }
  if (error instanceof RepositoryError) {
    return { reason: "git_error", detail, hint: error.hint, paths: [] };
  }
  if (error instanceof ContainerError || error instanceof SandboxError) {
    return {
      reason: error instanceof SandboxError ? error.reason : "container_unavailable",
      detail,
      hint: "Fix that, then land again",
      paths: [],
    };
  }
  const hint = error instanceof VincentError && error.hint || "See: vincent daemon logs";
  return { reason: "internal_error", detail, hint, paths: [] };
}

export function inTheWay(obstacle: Exclude<Obstacle, { kind: "overtaken" }>): Refusal {
  if (obstacle.kind === "busy") {
    return new Refusal(
      "checkout_dirty",
      `${obstacle.checkout} is in the middle of a merge, a rebase or the like.`,
      "Finish or abort that, then land again",
    );
  }
  return new Refusal(
    "checkout_dirty",
    `Landing would overwrite your files in ${obstacle.checkout}: ${listPaths(obstacle.paths)}`,
    "Commit, stash or move them, then land again",
    obstacle.paths,
  );
}
