import checks from "../../examples/checks.yaml" with { type: "text" };
import converge from "../../examples/converge.yaml" with { type: "text" };
import cursorReview from "../../examples/cursor-review.yaml" with { type: "text" };
import docsUpdate from "../../examples/docs-update.yaml" with { type: "text" };
import featurePr from "../../examples/feature-pr.yaml" with { type: "text" };
import fixAndTest from "../../examples/fix-and-test.yaml" with { type: "text" };
import goChecks from "../../examples/go-checks.yaml" with { type: "text" };
import ship from "../../examples/ship.yaml" with { type: "text" };
import splitWork from "../../examples/split-work.yaml" with { type: "text" };

/** The source of each example, by name. */
export const EXAMPLES: ReadonlyMap<string, string> = new Map([
  ["checks", checks],
  ["converge", converge],
  ["cursor-review", cursorReview],
  ["docs-update", docsUpdate],
  ["feature-pr", featurePr],
  ["fix-and-test", fixAndTest],
  ["go-checks", goChecks],
  ["ship", ship],
  ["split-work", splitWork],
]);
