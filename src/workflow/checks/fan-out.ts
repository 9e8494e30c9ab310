import { SLUG } from "../language/key.ts";
import type { Report } from "../language/report.ts";
import { syntaxFault } from "../language/scalars.ts";
import type { FanOutStep, Lane } from "../model.ts";
import { type LaneAt, lanesOf } from "../walk.ts";
import { needsFaults } from "./needs.ts";

export function checkFanOut(step: FanOutStep, path: string, report: Report): void {
  checkLaneSource(step, path, report);
  for (const at of lanesOf(step, path)) checkLane(at, report);
  checkSiblings(step.lanes ?? [], `${path}.lanes`, report);
  checkMerge(step.merge ?? {}, `${path}.merge`, report);
}

function checkLaneSource(step: FanOutStep, path: string, report: Report): void {
  const has = (key: keyof FanOutStep) => report.given(`${path}.${key}`, step[key]);
  if (has("lanes") && has("lane")) {
    report.error(path, 'a fan_out takes "lanes", or "lane" with "for_each", not both; remove one');
  } else if (has("lane") && !has("for_each")) {
    report.error(`${path}.for_each`, '"lane" requires "for_each": the items to make lanes from');
  } else if (has("for_each") && !has("lane")) {
    report.error(`${path}.lane`, '"for_each" requires "lane": the lane to make from each item');
  } else if (!has("lane") && !step.lanes?.length && !step.derived_from) {
    report.error(
      `${path}.lanes`,
      'a fan_out requires at least one lane; list "lanes", or give "lane" and "for_each"',
    );
  }
  const fixedId = step.lane && !step.lane.id.includes("{{") && syntaxFault(step.lane.id, SLUG);
  if (fixedId) report.error(`${path}.lane.id`, fixedId);
}

function checkLane({ lane, path }: LaneAt, report: Report): void {
  const named = report.given(`${path}.workflow`, lane.workflow);
  if (named === report.given(`${path}.steps`, lane.steps)) {
    const fix = named ? "remove one" : "add one";
    report.error(path, `a lane takes exactly one of "workflow" and "steps"; ${fix}`);
  }
  if (named && lane.resolved_from) {
    report.error(`${path}.resolved_from`, RESOLVED_TOO_SOON);
  }
}

export const RESOLVED_TOO_SOON =
  'vincent writes this key in place of "workflow" in a task\'s snapshot; remove it';

function checkSiblings(lanes: readonly Lane[], path: string, report: Report): void {
  const ids = new Set<string>();
  for (const [index, { id }] of lanes.entries()) {
    if (ids.has(id)) report.error(`${path}[${index}].id`, `duplicate lane id "${id}"; rename it`);
    ids.add(id);
  }
  for (const { index, message } of needsFaults(lanes)) {
    report.error(`${path}[${index}].needs`, message);
  }
}

function checkMerge(merge: Required<FanOutStep>["merge"], path: string, report: Report): void {
  const at = `${path}.agent`;
  if (merge.agent?.on_input === "require") {
    report.error(`${at}.on_input`, "a resolver cannot have on_input: require; use wait or deny");
  }
  if (report.rejected(`${path}.on_conflict`)) return;
  if (merge.on_conflict === "agent" && !merge.agent) {
    report.error(at, 'on_conflict: agent requires "agent": the step that resolves conflicts');
  } else if (merge.on_conflict !== "agent" && merge.agent) {
    report.error(at, 'this resolver would never run; add "on_conflict: agent", or remove it');
  }
}
