import { useState } from "preact/hooks";
import { plural } from "../../../base/text.ts";
import type { Repair, Report } from "../../../contract/maintenance/doctor.ts";
import { textWithControls } from "../../../display/controls.ts";
import { REPAIR_WORDS, repairWords, reportSections } from "../../../display/doctor.ts";
import { render } from "../../../display/text.ts";
import { useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href } from "../../shell/router.ts";
import { Button } from "../../ui/controls/button.tsx";
import { withControlsNamed } from "../../ui/feedback/controls-named.ts";
import { Loaded, Notice } from "../../ui/feedback/states.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";
import { Facts, Panel } from "../../ui/layout/page.tsx";
import { Ago } from "../../ui/layout/time.tsx";
import { styled } from "../../ui/output/styled.tsx";
import { Frame } from "./frame.tsx";
import { RemoveOrphans } from "./orphans.tsx";

export function DoctorPage() {
  const [round, setRound] = useState(0);
  const query = useQuery((signal) => api.call("doctor", { signal }), [round]);
  const [asking, setAsking] = useState(false);
  const [repairs, setRepairs] = useState<Repair[]>();
  const examine = () => setRound(round + 1);
  async function repair() {
    setRepairs((await api.call("doctor_fix")).actions);
    examine();
  }
  const time = query.data?.generated_at;
  return (
    <Frame
      title="Doctor"
      lead={
        <span>
          The state of this installation{time && [", ", <Ago key="at" time={time} />]}.
        </span>
      }
      actions={
        <>
          <Button onClick={examine}>Examine again</Button>
          <Button onClick={() => setAsking(true)}>Repair</Button>
        </>
      }
    >
      {repairs && (
        <Panel title="Repairs">
          <ul class="small">
            {repairs.map((each) => (
              <li key={each.target} class="prose">{styled(repairWords(each))}</li>
            ))}
          </ul>
        </Panel>
      )}
      <Loaded query={query}>
        {(report) => (
          <div class="stack report">
            <Problems report={report} onChange={examine} />
            <Sections report={report} />
          </div>
        )}
      </Loaded>
      {asking && (
        <FormDialog
          title="Repair"
          submit="Repair"
          onSubmit={repair}
          onClose={() => setAsking(false)}
        >
          <p>{REPAIR_WORDS}</p>
        </FormDialog>
      )}
    </Frame>
  );
}

function Problems({ report, onChange }: { report: Report; onChange(): void }) {
  const { problems, storage } = report;
  const [isClearing, setClearing] = useState(false);
  if (problems.length === 0) return <Notice tone="good" title="No problems" />;
  const places = [
    ...storage.missing_repositories.map((
      { id, name },
    ) => [`/settings/projects/${id}`, `project ${name}`]),
    ...storage.missing_worktrees.map(({ kind, id }) => [`/${kind}s/${id}`, `${kind} ${id}`]),
  ];
  return (
    <Notice tone="bad" title={plural(problems.length, "problem")}>
      {problems.map(({ message }) => <p key={message} class="prose">{withControlsNamed(message)}
      </p>)}
      {isClearing && <RemoveOrphans onClose={() => (setClearing(false), onChange())} />}
      {places.length + storage.orphans.length > 0 && (
        <div class="row">
          {storage.orphans.length > 0 && (
            <Button onClick={() => setClearing(true)}>Remove orphans</Button>
          )}
          {places.map(([path, name]) => (
            <a key={path} class="button" href={href(path!)}>Open {name}</a>
          ))}
        </div>
      )}
    </Notice>
  );
}

function Sections({ report }: { report: Report }) {
  const { tail } = report.log;
  return (
    <>
      {reportSections(report).map(({ title, rows }) => (
        <Panel key={title} title={title}>
          <Facts
            rows={rows.map((
              [label, value],
            ) => [label, render(value, false) && styled(textWithControls("web", value))])}
          />
          {title === "Log" && tail.length > 0 && (
            <details>
              <summary class="small">Its last lines</summary>
              <pre class="code-block">{render(tail.join("\n"), false)}</pre>
            </details>
          )}
        </Panel>
      ))}
    </>
  );
}
