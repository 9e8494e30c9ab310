import { plural } from "../../base/text.ts";
import type { LandPreview } from "../../contract/tasks/landing.ts";
import { paint, type Text } from "../text.ts";

/** A sentence about a landing to come. `warns` if it is a reason to think again. */
export interface Forecast {
  says: string;
  /** Follows the sentence. */
  command?: string;
  warns: boolean;
}

export function forecasts(preview: LandPreview, isChecked = true): Forecast[] {
  const unchecked = { says: "No check will run, as you chose.", warns: true };
  return [isChecked ? checkForecast(preview.check) : unchecked, ...commentForecasts(preview)];
}

export function commentForecasts({ open_comments: count }: LandPreview): Forecast[] {
  const subject = `${plural(count, "open comment")} ${count === 1 ? "has" : "have"}`;
  return count > 0 ? [{ says: `${subject} not been sent to the agent.`, warns: true }] : [];
}

function checkForecast(check: LandPreview["check"]): Forecast {
  switch (check.kind) {
    case "command": {
      const says = `The check (${check.origin}) will run on the merged result:`;
      return { says, command: check.command.trim(), warns: false };
    }
    case "none":
      return { says: `No check will run: ${check.why}.`, warns: true };
    case "fault":
      return { says: `It will be refused: ${check.why}`, warns: true };
  }
}

export function forecastText({ says, command, warns }: Forecast): Text {
  return [warns ? paint.yellow(says) : says, command && [" ", paint.bold(command)]];
}
