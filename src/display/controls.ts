// The daemon's advice names commands and flags. In a UI, the way on is a control.
import type { Text } from "./text.ts";

/**
 * What the daemon says, then what the web UI and the terminal UI say in its place. `null` leaves the
 * command, where a UI has no control for it. `ID` is one or more tasks, `CHAT` a chat, and `X` any
 * word, which `$1` and `$2` repeat. A control's label goes in curly quotes. A test finds every such
 * text in the source, and fails on one that this table does not cover.
 */
export const CONTROLS:
  readonly (readonly [said: string, web: string | null, tui: string | null])[] = [
    ["vincent task archive ID", "“Archive”", "“Archive”"],
    ["vincent task archive --landed", "“Archive” on the board", "“Archive all that have landed”"],
    ["vincent task cancel ID", "“Cancel task”", "“Cancel”"],
    [
      "vincent task comment ID PATH:LINE TEXT",
      "comment on a line under “Review”",
      "“Comment on this line”",
    ],
    ["vincent task comments ID", "“Review”", "the diff"],
    ["vincent task delete ID", "“Delete”", "“Delete for good”"],
    ["vincent task diff ID", "“Review”", "the diff"],
    [
      "vincent task edit ID --after X",
      "“After” under “Edit”",
      "“Change which tasks it comes after”",
    ],
    [
      "vincent task edit ID --no-after",
      "“After” under “Edit”",
      "“Change which tasks it comes after”",
    ],
    ["vincent task land", "“Land”", "“Land”"],
    ["vincent task land ID", "“Land”", "“Land”"],
    ["vincent task land ID --cancel", "“Stop landing”", "“Give the landing up”"],
    ["vincent task land ID --include PATH, or --exclude PATH", "“Choose what lands”", "“Land”"],
    ["vincent task land ID --onto X", "“Onto” under “Land”", "“Land onto another branch”"],
    ["vincent task land ID --resolve", "“Land and resolve”", "“Land”"],
    ["vincent task land ID --strategy squash", "“Squash” under “Land”", "“Land, choosing how”"],
    ["vincent task ls", "“Board”", "the board"],
    ["vincent task ls --archived", "“Board”", "the board"],
    [
      "vincent task path ID",
      "the worktree's path is on its page",
      "“Open a shell in its worktree”",
    ],
    ["vincent task pause ID", "“Pause”", "“Pause”"],
    ["vincent task pick ID", "“Pick”", "“Pick this try”"],
    ["vincent task repair ID --prompt X", "“Repair”", "“Repair”"],
    ["vincent task resume ID", "“Resume”", "“Resume”"],
    ["vincent task retry ID", "“Retry”", "“Retry the step”"],
    ["vincent task retry ID --branch X", "“Retry with changes”", "“Retry on another branch”"],
    ["vincent task retry ID --check X", "“Retry with changes”", "“Edit the step and retry”"],
    ["vincent task retry ID --edit --step X", "“Retry with changes”", "“Edit the step and retry”"],
    ["vincent task retry ID --drop-lane X", "“Retry with changes”", "“Retry without some lanes”"],
    [
      "vincent task retry ID --max-task-cost-usd X",
      "“Raise the cap”",
      "“Retry with a higher cost cap”",
    ],
    ["vincent task retry ID --prompt X", "“Retry with changes”", "“Edit the step and retry”"],
    ["vincent task retry ID --run X", "“Retry with changes”", "“Edit the step and retry”"],
    ["vincent task say ID X", "the message box", "“Write to its agent”"],
    ["vincent task show X", "task $1", "task $1"],
    ["vincent task skip ID", "“Skip step”", "“Skip the step”"],
    ["vincent task sync ID", "“Sync”", "“Sync with its base”"],
    ["vincent task sync ID --resolve", "“Sync and resolve”", "“Sync with its base”"],
    ["vincent task transcript ID", "“Activity”", "“Read its transcript in the editor”"],
    ["first: vincent task wait X", "first", "first"],
    ["vincent do TEXT", "“New task”", "“New task”"],
    ["vincent do --tries 3 X", "“Number of tries” under “New task”", "“Tries” under “New task”"],

    ["vincent chat archive CHAT", "“Archive”", "“Archive the chat”"],
    ["vincent chat archive X", "“Archive”", "“Archive the chat”"],
    ["vincent chat cancel CHAT", "“Stop the turn”", "“Stop the turn”"],
    ["vincent chat close CHAT", "“Close the chat”", "“Close the chat”"],
    ["vincent chat diff CHAT", "“Review and land”", "“Show its diff, to land it”"],
    ["vincent chat land CHAT", "“Review and land”", "“Show its diff, to land it”"],
    ["vincent chat list --archived", "“Chats”", "“Show archived chats”"],
    ["vincent chat say CHAT TEXT", "the message box", "“Write a message”"],
    ["vincent chat show X", "chat $1", "chat $1"],
    ["vincent chat start TITLE", "“New chat”", "“Start a chat”"],

    ["vincent github pr checks --task X", "the pull request's checks", "the pull request's checks"],
    [
      "vincent github pr create|link --task X",
      "“Open a pull request” or “Link an existing one”",
      "“Open a pull request” or “Link a pull request”",
    ],
    ["vincent github pr link NUMBER --task X", "“Link an existing one”", "“Link a pull request”"],
    ["vincent github pr push --task X", "“Push”", "“Push the task's newest work”"],
    ["vincent github pr ready --task X", "“Mark ready”", "“Mark it ready for review”"],
    ["vincent github pr reopen --task X", "“Reopen”", "“Reopen the pull request”"],
    ["vincent github pr unlink --task X", "“Unlink”", "“Unlink the pull request”"],

    ["vincent agents", "“Doctor” under “Settings”", "the daemon's view"],
    ["vincent config get", "“Settings”", "the daemon's view"],
    [
      "vincent config set X X",
      "set $1 to $2 under “Settings”",
      "set $1 to $2 with “Change the setting”",
    ],
    [
      "with `vincent config set worktree_dir DIR`",
      "as worktree_dir under “Settings”",
      "as worktree_dir with “Change the setting”",
    ],
    ["vincent daemon logs", "“Doctor” under “Settings”", "the daemon's log"],
    ["vincent doctor", "“Doctor” under “Settings”", "“Print the doctor's report”"],
    ["vincent gc", "“Remove orphans”", "“Remove orphaned worktrees and transcripts”"],
    [
      "name one with `vincent init --check COMMAND`",
      'to have one, commit a line such as "check: make test" in .vincent/project.yaml',
      null,
    ],
    [
      "run `vincent init`, and edit what it writes to .vincent/project.yaml",
      'put the right commands after "setup:" and "check:" in .vincent/project.yaml',
      null,
    ],
    ["vincent project add PATH", "“Add a project”", "“Add a project”"],
    ["vincent project add X --name NAME", "give it a “Name”", null],
    [
      "vincent project edit X --path X",
      "change the path of project $1 under “Settings”",
      "change the path of project $1 with “Edit the project”",
    ],
    [
      "run this in its new place: vincent project edit X --path .",
      "change the project's path under “Settings”",
      "change its path with “Edit the project”",
    ],
    ["vincent project ls", "“Projects” under “Settings”", "the projects' view"],
    ["vincent project rm X", "“Remove” on the page of project $1", "“Remove the project”"],
    [
      "vincent trigger test X",
      "“Try a sample event”",
      "“Dry run: judge a sample event”",
    ],
    ["vincent workflow ls", "“Workflows”", "the workflows' view"],
    ["vincent workflow ls --project .", "“Workflows”", "the workflows' view"],

    ["--base-branch X", "set “Base branch” to $1", "set “Base” to $1"],
    ["another with --base-branch", "another", "another"],
    ["another with --agent", "another agent", "another agent"],
    ["another with --name", "another under “Name”", null],
    ["it with --default-branch", "it under “Default branch”", null],
    ["one with --image", "one under “Image”", "one under “Image”"],
    ["one with --prompt", "one under “Another prompt”", "one under “Another prompt”"],
    ["for it: --project X", "for it under “Into project”", null],
    [
      "Leave out --no-check or --land",
      "Choose a check, or untick “Land it without a review”",
      "Choose a check, or clear “Land”",
    ],
    ["started with --no-check", "started with no check", "started with no check"],
    [
      "try again with --include PATH or --exclude PATH for each",
      "include or exclude each",
      "include or leave out each",
    ],
    ["discard it with --force", "choose to throw it away", "choose to throw it away"],
    ["discard them with --force", "choose to throw them away", "choose to throw them away"],
    [
      "use --force, which discards their worktrees",
      "agree to discard their worktrees",
      "agree to discard their worktrees",
    ],
    [". --force archives it anyway, and discards what only its worktree has", "", ""],
  ];

const PLACEHOLDERS: Record<string, string> = {
  ID: String.raw`(?<task>\d+(?: \d+)*)`,
  CHAT: String.raw`(?<chat>c?\d+)`,
  X: String.raw`("[^"]*"|'[^']*'|[^\s,)\x60]*[^\s,)\x60.])`,
};

/** The longest first, so that a command with its flag is not taken for the command alone. */
const RULES = CONTROLS.toSorted(([a], [b]) => b.length - a.length).map(([said, web, tui]) => {
  const words = said.replace(/[.|]/g, "\\$&").replace(
    /\b(ID|CHAT|X)\b/g,
    (name) => PLACEHOLDERS[name]!,
  );
  const ticks = said.startsWith("vincent ") ? "`?" : "";
  // A flag or an id that follows belongs to a command that no rule knows, which is left whole.
  return {
    pattern: new RegExp(String.raw`${ticks}${words}${ticks}(?![\w-]| --| \d)`, "g"),
    web,
    tui,
  };
});

/** `advice` with a UI's controls for its commands. One of a task but `here` says whose it is. */
export function withControls(ui: "web" | "tui", advice: string, here?: number): string {
  if (!/vincent |--/.test(advice)) return advice;
  return RULES.reduce((text, { pattern, [ui]: control }) => {
    if (control === null) return text;
    return text.replace(pattern, (_, ...found) => {
      const { task, chat } = typeof found.at(-1) === "object"
        ? found.at(-1)
        : { task: "", chat: "" };
      // Landing the last of several offers to land those before it.
      const id = task && Number(task.split(" ").at(-1));
      const whose = chat ? ` in chat ${chat}` : id && id !== here ? ` in task ${id}` : "";
      return control.replace(/\$(\d)/g, (_, at) => found[at - 1]) + whose;
    });
  }, advice.replaceAll(" && vincent ", ", then vincent "));
}

/** The same for each string of a styled text. */
export function textWithControls(ui: "web" | "tui", text: Text): Text {
  if (typeof text === "string") return withControls(ui, text);
  if (!text || typeof text === "number") return text;
  return "style" in text
    ? { ...text, text: textWithControls(ui, text.text) }
    : text.map((part) => textWithControls(ui, part));
}

/** The last two lines of a block's detail advise. What comes before may be a program's own output. */
export function blockAdvice(ui: "web" | "tui", detail: string, here: number): string {
  const lines = detail.split("\n");
  return [...lines.slice(0, -2), withControls(ui, lines.slice(-2).join("\n"), here)].join("\n");
}

/** A message for showing beside `field`, without the API's name for that at its start. */
export function withoutField(message: string, field?: string): string {
  const [first, ...rest] = message.split(" ");
  return first === `${field}:` || (first === field && /[_.]/.test(field!))
    ? rest.join(" ")
    : message;
}
