import { useState } from "preact/hooks";
import { joined } from "../../../display/format.ts";
import { loadWords } from "../../../display/project.ts";
import { eventsOf, useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href } from "../../shell/router.ts";
import { Button } from "../../ui/controls/button.tsx";
import { Loaded } from "../../ui/feedback/states.tsx";
import { Dialog } from "../../ui/layout/dialog.tsx";
import { Entry, useEntryKeys } from "../../ui/layout/entry.tsx";
import { Panel } from "../../ui/layout/page.tsx";
import { AddProject } from "./add-project.tsx";
import { Frame } from "./frame.tsx";

export function ProjectsPage() {
  const query = useQuery(
    (signal) => api.call("project_list", { signal }),
    [],
    eventsOf("project.", "task.state_changed"),
  );
  const [adding, setAdding] = useState(false);
  const close = () => setAdding(false);
  useEntryKeys("project");
  const add = <Button kind="primary" onClick={() => setAdding(true)}>Add a project</Button>;
  return (
    <Frame
      title="Projects"
      lead="Each is a git repository in which tasks and chats can work."
      actions={Boolean(query.data?.length) && add}
    >
      <Loaded query={query}>
        {(projects) =>
          projects.length === 0
            ? (
              <Panel title="Add your first project">
                <AddProject />
              </Panel>
            )
            : (
              <ul class="panel">
                {projects.map((project) => (
                  <li key={project.id}>
                    <Entry
                      href={href(`/settings/projects/${project.id}`)}
                      title={project.name}
                      about={joined(" · ", project.path, project.default_branch)}
                    >
                      {loadWords(project)} running
                    </Entry>
                  </li>
                ))}
              </ul>
            )}
      </Loaded>
      {adding && (
        <Dialog title="Add a project" onClose={close}>
          <AddProject onClose={close} />
        </Dialog>
      )}
    </Frame>
  );
}
