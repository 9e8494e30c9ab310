import { contextValue, type StepContext } from "./context.ts";
import { FUNCTIONS } from "./language/functions.ts";
import { joinPieces, renderPieces } from "./language/render.ts";
import { buildCommand, type Command, type Dialect } from "./shell/command.ts";

export const NO_ISSUE: StepContext["Issue"] = {
  Number: 0,
  Repo: "",
  Title: "",
  Body: "",
  URL: "",
  State: "",
  Labels: [],
  Author: "",
  Assignee: "",
  Milestone: "",
  MilestoneNumber: 0,
};

export const NO_LOOP: StepContext["Loop"] = { Index: 0, Item: "", IsFirst: false, IsLast: false };

/** Renders a prompt, a guard or any other template that no shell reads. Throws `TemplateError`. */
export function renderText(source: string, context: StepContext): string {
  return joinPieces(renderPieces(source, contextValue(context), FUNCTIONS));
}

/** Renders a `run` or `check`, whose printed values are data. Throws `TemplateError`. */
export function renderCommand(source: string, context: StepContext, shell: Dialect): Command {
  return buildCommand(renderPieces(source, contextValue(context), FUNCTIONS), shell);
}

/** A template, for text or for a command, that renders exactly `text`. */
export function literalTemplate(text: string): string {
  return text.replaceAll("{{", '{{raw "{{"}}');
}
