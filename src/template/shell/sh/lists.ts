/** A command with all that `&&`, `||` and `|` join to it. */
interface List {
  /** The words of each pipeline's last command, after its `!` if it has one. */
  pipelines: string[][];
  lastJoint?: "&&" | "||";
  /** It ends in an operator, so it goes on past a line break. */
  open: boolean;
}

const OPENS_BLOCK = /^(if|while|until|for|case|\{)$/;
const CLOSES_BLOCK = /^(fi|done|esac|\})$/;
const STARTS_LIST = /^(then|elif|else|do)$/;
const QUESTION = /^(!|\[\[?|test|grep|which|type|command -v)( |$)/;
const JUMP = /^(exit|return|break|continue)( |$)/;

const newList = (): List => ({ pipelines: [[]], open: false });

/** Is told a script's tokens, and finds the lists whose failure `set -e` would pass over. */
export class ListTracker {
  /** Where each such list ends. */
  readonly ends: number[] = [];
  #list = newList();
  readonly #outer: List[] = [];

  /** `leads` is whether it stands where a command's name may. */
  word(text: string, leads: boolean): void {
    if (leads && OPENS_BLOCK.test(text)) return this.enter();
    if (leads && CLOSES_BLOCK.test(text)) return this.leave();
    if (leads && STARTS_LIST.test(text)) this.#list = newList();
    else this.#list.pipelines.at(-1)!.push(text);
    this.#list.open = false;
  }

  operator(text: string, at: number): void {
    const list = this.#list;
    if (text === "&&" || text === "||") {
      list.pipelines.push([]);
      list.lastJoint = text;
      list.open = true;
    } else if (text === "|") {
      list.pipelines.at(-1)!.splice(list.pipelines.at(-1)![0] === "!" ? 1 : 0);
      list.open = true;
    } else if (text === "&") this.#list = newList();
    else this.end(at);
  }

  end(at: number): void {
    if (this.#list.open) return;
    if (escapesSetE(this.#list)) this.ends.push(at);
    this.#list = newList();
  }

  enter(): void {
    this.#list.open = false;
    this.#outer.push(this.#list);
    this.#list = newList();
  }

  leave(): void {
    this.#list = this.#outer.pop() ?? newList();
  }
}

function escapesSetE({ pipelines, lastJoint }: List): boolean {
  if (lastJoint !== "&&") return pipelines.at(-1)![0] === "!";
  return !standsForIf(pipelines.map((words) => words.join(" ")));
}

/** `[ -f .env ] && . ./.env` and `git diff --quiet && exit` are short ways to write an `if`. */
function standsForIf(commands: string[]): boolean {
  const last = commands.at(-1)!;
  if (JUMP.test(last)) return true;
  return !QUESTION.test(last) && commands.slice(0, -1).every((each) => QUESTION.test(each));
}
