import type { Ui, View } from "../core/view.ts";
import { BoardView } from "./board/view.ts";
import { ChatsView } from "./chats/view.ts";
import { DaemonView } from "./daemon/view.ts";
import { ProjectsView } from "./projects/view.ts";
import { SearchView } from "./search/view.ts";
import { StatsView } from "./stats/view.ts";
import { TriggersView } from "./triggers/view.ts";
import { WorkflowsView } from "./workflows/view.ts";

/** A view that a digit and `:` lead to from anywhere. */
export interface Screen {
  name: string;
  View: new (ui: Ui) => View;
  operations: Operation[];
}

/** What `:` lists of a view while another is on show. */
export interface Operation {
  label: string;
  /** How the label of the command to run there begins, if not as its own does. */
  runs?: string;
  /** It acts on a row, so the user is taken there and told which kind to choose. */
  choose?: string;
}

const direct = (...labels: string[]) => labels.map((label) => ({ label }));
const on = (choose: string, ...labels: string[]) => labels.map((label) => ({ label, choose }));

/** In the order of their digits. */
export const SCREENS: [home: Screen, ...Screen[]] = [{
  name: "the board",
  View: BoardView,
  operations: direct(
    "Show archived tasks",
    "Filter the tasks",
    "Group differently",
    "Archive all that have landed",
  ),
}, {
  name: "projects",
  View: ProjectsView,
  operations: [
    ...direct("Add a project"),
    ...on("a project", "Edit the project", "Read or edit a note", "Remove the project"),
  ],
}, {
  name: "workflows",
  View: WorkflowsView,
  operations: [
    ...direct("Create a workflow", "Choose the project"),
    ...on(
      "a workflow",
      "Print the graph",
      "Edit the workflow",
      "Copy the workflow",
      "Delete the workflow",
    ),
  ],
}, {
  name: "triggers",
  View: TriggersView,
  operations: [
    ...direct("Create a trigger", "Switch all triggers"),
    ...on(
      "a trigger",
      "Show the ledger",
      "Enable the trigger",
      "Disable the trigger",
      "Edit the trigger",
      "Dry run",
      "Change how its work starts",
      "Delete the trigger",
    ),
  ],
}, {
  name: "chats",
  View: ChatsView,
  operations: [
    ...direct("Start a chat", "Show the inbox", "Show archived chats"),
    ...on(
      "a chat",
      "Open the chat",
      "Stop the turn",
      "Hand off to a task",
      "Show its diff, to land it",
      "Archive the chat",
      "Close the chat",
    ),
    { label: "Delete the chat for good", runs: "Show archived chats", choose: "a chat" },
  ],
}, {
  name: "the daemon",
  View: DaemonView,
  operations: [
    ...direct(
      "Show the settings",
      "Show the log",
      "Back up now",
      "Print the doctor's report",
      "Repair what the doctor can",
      "Import a task from a backup",
      "Probe the agents again",
      "Remove orphaned worktrees and transcripts",
      "Stop the daemon",
    ),
    { label: "Change the setting", runs: "Show the settings", choose: "a setting" },
    { label: "Reset the setting to its default", runs: "Show the settings", choose: "a setting" },
  ],
}, {
  name: "search",
  View: SearchView,
  operations: direct("Search tasks and chats"),
}, {
  name: "statistics",
  View: StatsView,
  operations: direct(
    "Choose the period",
    "Group the figures differently",
    "Count one project, or all",
  ),
}];
