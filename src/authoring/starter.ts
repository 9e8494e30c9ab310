import source from "../../embedded/starter.yaml" with { type: "text" };
import { applyOps, setText } from "../yaml/edit/apply.ts";

/** A commented workflow of one agent step. */
export function starter(name: string, check?: string): string {
  const checked = check === undefined ? [] : [setText("steps[0].check", check)];
  return applyOps(source, [setText("name", name), ...checked]);
}
