import { byteLength, MIB } from "../../base/text.ts";
import { located, TemplateError } from "../error.ts";
import { joinPieces, type Piece } from "../language/render.ts";
import { rewriteCmd } from "./cmd.ts";
import { Draft, type Hazard, HOLE } from "./draft.ts";
import { rewritePwsh } from "./pwsh/statements.ts";
import { rewriteSh } from "./sh/commands.ts";

export type Dialect = "sh" | "pwsh" | "cmd";

export interface Command {
  /** What the shell runs. It needs no arguments and nothing from the environment. */
  script: string;
  /** The command with its values in place: for people to read, never to be run. */
  display: string;
  /** Whether its code has several lines. The lines of a value do not count. */
  severalLines: boolean;
}

const REWRITERS = { sh: rewriteSh, pwsh: rewritePwsh, cmd: rewriteCmd };

/** Makes a script in which the author's text is code and every printed value is data. */
export function buildCommand(pieces: readonly Piece[], shell: Dialect): Command {
  const display = joinPieces(pieces);
  if (byteLength(display) > MIB) {
    throw new TemplateError("the command passes the size limit of 1 MiB; pass long text in a file");
  }
  pieces.forEach(refuseNul);
  const severalLines = hasSeveralLines(
    pieces.map((piece) => typeof piece === "string" ? piece : HOLE).join(""),
  );
  if (pieces.every((piece) => typeof piece === "string")) {
    return { script: display, display, severalLines };
  }

  const draft = new Draft(pieces);
  REWRITERS[shell](draft);
  const [refusal] = draft.refusals;
  if (refusal) throw new TemplateError(located(refusal.span, refusal.message));
  return { script: draft.finish(), display, severalLines };
}

export function hasSeveralLines(code: string): boolean {
  return code.trim().includes("\n");
}

/** The values that stand where the command itself would run them. */
export function findHazards(pieces: readonly Piece[], shell: Dialect): readonly Hazard[] {
  if (pieces.some((piece) => typeof piece === "string" && piece.includes("\0"))) return [];
  if (pieces.every((piece) => typeof piece === "string")) return [];
  const draft = new Draft(pieces);
  REWRITERS[shell](draft);
  return draft.hazards;
}

function refuseNul(piece: Piece): void {
  const message = "holds a NUL byte, which no shell can take; pass such data in a file";
  if (typeof piece === "string") {
    if (piece.includes("\0")) throw new TemplateError(`the command ${message}`);
  } else if ((piece.word ?? piece.text).includes("\0")) {
    throw new TemplateError(located(piece.span, `the value ${message}`));
  }
}
