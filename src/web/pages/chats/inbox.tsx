import { useState } from "preact/hooks";
import { fetchReports, type Report } from "../../../client/inbox.ts";
import { coordinatorWords } from "../../../display/chat.ts";
import { joined } from "../../../display/format.ts";
import { eventsOf, useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href } from "../../shell/router.ts";
import { Button } from "../../ui/controls/button.tsx";
import { Badge } from "../../ui/feedback/badge.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";
import { Panel } from "../../ui/layout/page.tsx";

/** The subagents' reports that wait for a coordinator, if there are any. */
export function Inbox({ project }: { project?: number }) {
  const query = useQuery(
    (signal) => fetchReports(api, signal, project),
    [project],
    eventsOf("inbox.", "chat.deleted"),
  );
  const [asked, setAsked] = useState<Report>();
  if (!query.data?.length) return null;
  return (
    <Panel title="Inbox">
      {query.data.map((report) => (
        <div key={report.id} class="row">
          <div class="grow">
            <a href={href(`/chats/${report.chat_id}`)}>Report of {report.title}</a>
            <p class="truncate muted small">
              {joined(
                " · ",
                `for ${coordinatorWords(report.coordinator)}`,
                report.reason,
                report.result.slice(0, 300),
              )}
            </p>
          </div>
          <Badge tone={report.status === "failed" ? "bad" : "good"}>{report.status}</Badge>
          <Button onClick={() => setAsked(report)}>Dismiss</Button>
        </div>
      ))}
      {asked && (
        <FormDialog
          danger
          title="Dismiss this report"
          submit="Dismiss"
          onSubmit={() => api.call("inbox_ack", { body: { ids: [asked.id] } })}
          onClose={() => (setAsked(undefined), query.reload())}
        >
          <p>{asked.coordinator} will never get it.</p>
        </FormDialog>
      )}
    </Panel>
  );
}
