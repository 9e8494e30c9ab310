import { plural } from "../../base/text.ts";
import type { Output } from "../../contract/operations.ts";
import type { LandCheck, LandPreview } from "../../contract/tasks/landing.ts";
import { paint, type Text } from "../text.ts";

/** A sentence about a landing to come. `warns` if it is a reason to think again. */
export interface Forecast {
  says: string;
  /** Goes under the sentence. */
  command?: string;
  warns: boolean;
}

const UNCHECKED = { says: "No check will run, as you chose.", warns: true };

export function forecasts(preview: LandPreview, isChecked = true): Forecast[] {
  return [
    isChecked ? checkForecast(preview.check) : UNCHECKED,
    ...commentForecasts(preview.open_comments),
  ];
}

export function commentForecasts(count: number): Forecast[] {
  const subject = `${plural(count, "open comment")} ${count === 1 ? "has" : "have"}`;
  return count > 0 ? [{ says: `${subject} not been sent to the agent.`, warns: true }] : [];
}

/** A chat may have changed several repositories. */
export function chatForecasts(all: Output<"chat_land_preview">, isChecked = true): Forecast[] {
  if (!isChecked) return [UNCHECKED];
  return all.map(({ project_name, check }) => {
    const forecast = checkForecast(check);
    return all.length > 1 ? { ...forecast, says: `${project_name}: ${forecast.says}` } : forecast;
  });
}

function checkForecast(check: LandCheck): Forecast {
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

export function forecastLines({ says, command, warns }: Forecast): Text[] {
  const script = command?.split("\n").map((line) => ["  ", paint.bold(line)]) ?? [];
  return [warns ? paint.yellow(says) : says, ...script];
}
