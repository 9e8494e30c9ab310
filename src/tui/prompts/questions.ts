import { paint, type Text } from "../../display/text.ts";
import type { Screen } from "../core/frame.ts";
import { clip, wrap } from "../layout/fit.ts";
import { Corrections } from "./corrections.ts";
import type { Drafts } from "./drafts.ts";
import { pickPrompt, type PickQuestion } from "./pick.ts";
import { ASKING, Cancelled, type Finish, hintLine, keyOf, type Prompt } from "./prompt.ts";
import { textPrompt, type TextQuestion } from "./text.ts";

type Show = <Answer>(create: (finish: Finish<Answer>) => Prompt) => Promise<Answer>;

/** The blank lines around a prompt, and its keys. */
const CHROME_LINES = 3;

/** The prompts, for use within a command. Each throws `Cancelled` on `esc`. */
export class Questions {
  readonly #show: Show;
  readonly #ui: Screen;
  readonly #drafts: Drafts;
  readonly #corrections = new Corrections();
  #open = 0;

  constructor(show: Show, ui: Screen, drafts: Drafts) {
    this.#show = (create) => {
      this.#open++;
      return show(create).finally(() => this.#open--);
    };
    this.#ui = ui;
    this.#drafts = drafts;
  }

  get isOpen(): boolean {
    return this.#open > 0;
  }

  /** Says whose drafts the rest of this command writes, if not those of the view's `subject`. */
  about(subject: string): void {
    this.#drafts.about(subject);
  }

  /** Keeps what this command has asked for although it succeeds, as a later one is to send that. */
  keepDrafts(): void {
    this.#drafts.keepAll();
  }

  /** If the command is left with `esc` or fails, the text is there when the same is next asked. */
  text(question: TextQuestion): Promise<string> {
    const edit = (text: string) => this.#ui.edit(text, "text.md");
    const { label, name = label, initial = "", typed } = question;
    // A filter acts as it is typed, and `esc` is how it is taken back.
    const { kept, keep } = typed
      ? { kept: undefined, keep: typed }
      : this.#drafts.open(name, initial);
    return this.#corrections.answer(
      question,
      (refusal) =>
        this.#show((finish) =>
          textPrompt({ ...question, typed: keep }, finish, edit, {
            kept: refusal ? String(refusal.answer) : kept,
            refusal: refusal?.fault,
          })
        ),
    );
  }

  /** If the daemon refuses a `field` that `command` asked for, asks again with the error under it. */
  untilAccepted(command: () => unknown): unknown {
    return this.#corrections.run(command, () => this.#drafts.keepAll());
  }

  /** The text as the user leaves it in `$EDITOR`, in a file called `name`. Blank keeps no draft. */
  async edit(initial: string, name: string): Promise<string> {
    const { kept, keep } = this.#drafts.open(name, initial);
    const text = await this.#ui.edit(kept ?? initial, name);
    keep(text);
    return text;
  }

  async pick<Value>(question: PickQuestion<Value>): Promise<Value> {
    const [value] = await this.#corrections.answer(
      question,
      () => this.#show<Value[]>((finish) => pickPrompt(question, finish)),
    );
    return value as Value;
  }

  pickMany<Value>(question: PickQuestion<Value>, ticked: Value[] = []): Promise<Value[]> {
    return this.#corrections.answer(
      question,
      () => this.#show<Value[]>((finish) => pickPrompt(question, finish, new Set(ticked))),
    );
  }

  yesOrNo(question: string, detail?: Text): Promise<boolean> {
    const { width, height } = this.#ui.frame();
    const lines = confirmLines(question, detail, width);
    // Nobody should agree to what the screen has cut off.
    if (lines.length > height - CHROME_LINES) this.#ui.print(["", ...lines]);
    return this.#show((finish) => confirmPrompt(question, detail, finish));
  }

  /** Returns only if the user agrees. */
  async confirm(question: string, detail?: Text): Promise<void> {
    if (!await this.yesOrNo(question, detail)) throw new Cancelled();
  }
}

function confirmLines(question: string, detail: Text, width: number): Text[] {
  return [...wrap(paint.bold(question), width, ASKING), ...detail ? wrap(detail, width, "  ") : []];
}

/** Only `y` agrees, so that a second `enter` does no harm. */
function confirmPrompt(question: string, detail: Text, finish: Finish<boolean>): Prompt {
  return {
    decides: true,
    draw: ({ width, height }) => [
      ...clip(confirmLines(question, detail, width), height - 1),
      hintLine([["y", "yes"], ["n", "no"]]),
    ],
    hear(input) {
      const key = keyOf(input).toLowerCase();
      if (key === "esc") finish(new Cancelled());
      else if (["y", "n", "enter"].includes(key)) finish(key === "y");
    },
  };
}
