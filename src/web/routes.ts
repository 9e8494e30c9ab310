import { BoardPage } from "./pages/board/board.tsx";
import { ChatChangesPage } from "./pages/chats/changes.tsx";
import { ChatPage } from "./pages/chats/chat.tsx";
import { ChatsPage } from "./pages/chats/chats.tsx";
import { ComparePage } from "./pages/compare/compare.tsx";
import { InsightsPage } from "./pages/insights/insights.tsx";
import { NewTaskPage } from "./pages/new-task/new-task.tsx";
import { ReviewPage } from "./pages/review/review.tsx";
import { DaemonPage } from "./pages/settings/daemon.tsx";
import { DoctorPage } from "./pages/settings/doctor.tsx";
import { ProjectPage } from "./pages/settings/project.tsx";
import { ProjectsPage } from "./pages/settings/projects.tsx";
import { SettingsPage } from "./pages/settings/settings.tsx";
import { TaskPage } from "./pages/task/task.tsx";
import { TriggerPage } from "./pages/triggers/trigger.tsx";
import { TriggersPage } from "./pages/triggers/triggers.tsx";
import { WorkflowPage } from "./pages/workflows/workflow.tsx";
import { WorkflowsPage } from "./pages/workflows/workflows.tsx";
import type { Route } from "./shell/router.ts";

/** Every page, by its address under `/ui`. The first that fits is shown. */
export const ROUTES: Route[] = [
  { path: "/", page: BoardPage, nav: "Board" },
  { path: "/new", page: NewTaskPage },
  { path: "/tasks/:id", page: TaskPage },
  { path: "/tasks/:id/review", page: ReviewPage },
  { path: "/tasks/:id/compare", page: ComparePage },
  { path: "/chats", page: ChatsPage, nav: "Chats" },
  { path: "/chats/:id", page: ChatPage },
  { path: "/chats/:id/changes", page: ChatChangesPage },
  { path: "/workflows", page: WorkflowsPage, nav: "Workflows" },
  { path: "/workflows/:name", page: WorkflowPage },
  { path: "/triggers", page: TriggersPage, nav: "Triggers" },
  { path: "/triggers/:id", page: TriggerPage },
  { path: "/insights", page: InsightsPage, nav: "Insights" },
  { path: "/settings", page: SettingsPage, nav: "Settings" },
  { path: "/settings/projects", page: ProjectsPage },
  { path: "/settings/projects/:id", page: ProjectPage },
  { path: "/settings/daemon", page: DaemonPage },
  { path: "/settings/doctor", page: DoctorPage },
];
