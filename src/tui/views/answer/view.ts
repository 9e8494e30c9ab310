import type { DurableEvent } from "../../../contract/events.ts";
import { paint, type Text } from "../../../display/text.ts";
import type { Answer, InputRequest } from "../../../task/input.ts";
import { DIGITS, moves, offered, succeeded } from "../../core/commands.ts";
import type { Frame } from "../../core/frame.ts";
import type { Command, Ui, View } from "../../core/view.ts";
import { toggled } from "../../layout/list.ts";
import { type AnswerState, drawAnswer, wholePage } from "./draw.ts";
import { ALLOW, DENY, type Page, pagesOf, rowCount } from "./pages.ts";

interface Asking {
  pending_input?: InputRequest;
  decision: string;
  step?: string;
}

/** Whoever asks: a task or a chat. */
export interface Asker {
  /** `task 7` */
  name: string;
  title: string;
  read(signal: AbortSignal): Promise<Asking>;
  hears(event: DurableEvent): boolean;
  send(answer: Answer & { decision?: string }): Promise<unknown>;
}

/** A blank line on either side, and the footer. */
const CHROME_LINES = 3;

/** Takes the answers to one request, and closes once they are sent or it is gone. */
export class AnswerView implements View {
  readonly #ui: Ui;
  readonly #asker: Asker;
  readonly #answers: Record<string, string | string[]> = {};
  /** That of the request on show. */
  #decision?: string;
  #isSending = false;
  #state: AnswerState;

  constructor(ui: Ui, asker: Asker) {
    this.#ui = ui;
    this.#asker = asker;
    const { name, title } = asker;
    this.#state = { name, title, pages: [], at: 0, cursor: 0, ticked: new Set() };
  }

  async load(signal: AbortSignal): Promise<void> {
    const { pending_input: request, decision, step } = await this.#asker.read(signal);
    if (this.#isSending) return;
    if (request && this.#decision === undefined) {
      this.#decision = decision;
      this.#state = { ...this.#state, step, pages: pagesOf(request) };
      this.#turnTo(0);
    } else if (!request || decision !== this.#decision) {
      this.#ui.close(this);
      this.#ui.say(paint.yellow(`That request of ${this.#asker.name} is no longer waiting`));
    }
  }

  hears(event: DurableEvent): boolean {
    return this.#asker.hears(event);
  }

  draw(frame: Frame): Text[] {
    return drawAnswer(this.#state, frame);
  }

  commands(): Command[] {
    const state = this.#state;
    const page = state.pages[state.at]!;
    const isMany = page.takes === "many";
    const option = page.options[state.cursor];
    const decides = this.#decision;
    const tick = (each: string) => void (state.ticked = toggled(state.ticked, each));
    const choose = (index: number) => {
      const each = page.options[index];
      if (each === undefined) return index < rowCount(page) && this.#write(page);
      return isMany ? tick(each) : this.#give(page, [each]);
    };
    const accept = () => {
      if (option === undefined) return this.#write(page);
      return this.#give(page, state.ticked.size > 0 ? this.#ticked(page) : [option]);
    };
    return offered(
      ...moves(state.cursor, rowCount(page), (index) => state.cursor = index),
      ...DIGITS.map((key, index) => ({
        key,
        label: "Choose",
        hidden: true,
        decides: isMany ? undefined : decides,
        run: () => choose(index),
      })),
      isMany && option && { key: "space", label: "Tick", hint: "tick", run: () => tick(option) },
      { key: "open_row", label: "Give this answer", hint: "answer", decides, run: accept },
      page.ownWords &&
        { key: "free_text", label: page.ownWords, hint: "write", run: () => this.#write(page) },
      state.at > 0 &&
        {
          key: "left",
          label: "Previous question",
          hint: "previous",
          run: () => this.#turnTo(state.at - 1),
        },
      { key: ">", label: "Print the whole request", run: () => this.#print() },
    );
  }

  #ticked({ options }: Page): string[] {
    return options.filter((option) => this.#state.ticked.has(option));
  }

  #turnTo(at: number): void {
    const page = this.#state.pages[at]!;
    // One `enter` too many must not allow anything.
    const cursor = page.takes === "verdict" ? page.options.indexOf(DENY) : 0;
    this.#state = { ...this.#state, at, cursor, ticked: new Set() };
    const { width, height } = this.#ui.frame();
    if (wholePage(this.#state, width).length > height - CHROME_LINES) this.#print();
  }

  #print(): void {
    this.#ui.print(["", ...wholePage(this.#state, this.#ui.frame().width)]);
  }

  async #write(page: Page): Promise<void> {
    const isVerdict = page.takes === "verdict";
    const label = isVerdict ? "Deny, saying" : "Answer";
    this.#ui.ask.about(`${this.#asker.name} ${this.#decision} ${this.#state.at}`);
    const text = await this.#ui.ask.text({ label, long: true, required: true });
    if (isVerdict) await this.#send({ allow: false, reason: text });
    else await this.#give(page, [...this.#ticked(page), text]);
  }

  async #give({ text, takes }: Page, values: string[]): Promise<void> {
    if (takes === "verdict") return await this.#send({ allow: values[0] === ALLOW });
    this.#answers[text] = takes === "many" ? values : values[0]!;
    const { at, pages } = this.#state;
    if (at + 1 === pages.length) return await this.#send({ answers: this.#answers });
    this.#ui.ask.keepDrafts();
    this.#turnTo(at + 1);
  }

  async #send(answer: Answer): Promise<void> {
    this.#isSending = true;
    try {
      await this.#asker.send({ ...answer, decision: this.#decision });
    } catch (error) {
      this.#isSending = false;
      throw error;
    }
    this.#ui.close(this);
    const verb = "allow" in answer ? (answer.allow ? "Allowed" : "Denied") : "Answered";
    this.#ui.say(succeeded(`${verb} ${this.#asker.name}`));
  }
}
