import { useState } from "preact/hooks";
import { localTime, size } from "../../../display/format.ts";
import {
  orphanWords,
  scheduleWords,
  STOP_WORDS,
  updateWords,
} from "../../../display/maintenance.ts";
import { eventsOf, usePolling, useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href } from "../../shell/router.ts";
import { Button, OutsideLink } from "../../ui/controls/button.tsx";
import { Check } from "../../ui/controls/fields.tsx";
import { Loaded, Notice } from "../../ui/feedback/states.tsx";
import { toast } from "../../ui/feedback/toast.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";
import { Facts, Panel } from "../../ui/layout/page.tsx";
import { Ago } from "../../ui/layout/time.tsx";
import { styled } from "../../ui/output/styled.tsx";
import { BackUp, ImportTask } from "./backups.tsx";
import { Frame } from "./frame.tsx";
import { RemoveOrphans } from "./orphans.tsx";

/** No event tells of a backup, an update or an orphan. */
const REFRESH_MS = 5_000;

const DIALOGS = { BackUp, ImportTask, RemoveOrphans, Stop };

async function readStatus(signal: AbortSignal) {
  const [info, backup, update] = await Promise.all([
    api.call("info", { signal }),
    api.call("backup_status", { signal }),
    api.call("update_status", { signal }),
  ]);
  return { info, backup, update };
}

export function DaemonPage() {
  const query = useQuery(readStatus, [], eventsOf("config.", "task.state_", "chat.state_"));
  const [asked, setAsked] = useState<keyof typeof DIALOGS>();
  usePolling(query, REFRESH_MS);
  const ask = (name: keyof typeof DIALOGS, label: string) => (
    <Button onClick={() => setAsked(name)}>{label}</Button>
  );
  const setting = (q: string, label: string) => (
    <>
      · <a href={href("/settings", { q })}>{label}</a>
    </>
  );
  const Asked = asked && DIALOGS[asked];
  return (
    <Frame title="Daemon" lead="The process that runs your tasks, and its data.">
      <Loaded query={query}>
        {({ info, backup, update }) => (
          <div class="stack report">
            <Panel title="Status" actions={ask("Stop", "Stop the daemon")}>
              <Facts
                rows={[
                  ["Version", info.version],
                  [
                    "Update",
                    (
                      <>
                        <OutsideLink url={update.update_available ? update.release_url : undefined}>
                          {styled(updateWords(update))}
                        </OutsideLink>{" "}
                        {!update.enabled && setting("update.", "Change")}
                      </>
                    ),
                  ],
                  ["Process", `pid ${info.pid} on ${info.listen}`],
                  ["Started", <Ago key="started" time={info.started_at} />],
                  ["Tasks", `${info.slots.used} of ${info.max_parallel_tasks} slots in use`],
                  ["Chats", `${info.chat_slots.used} of ${info.max_parallel_chats} slots in use`],
                ]}
              />
            </Panel>
            <Panel
              title="Backups"
              actions={[ask("ImportTask", "Import a task"), ask("BackUp", "Back up now")]}
            >
              <Facts
                rows={[
                  [
                    "Schedule",
                    (
                      <>
                        {styled(scheduleWords(backup, localTime, localTime))}{" "}
                        {setting("backup.", "Change")}
                      </>
                    ),
                  ],
                  ["Folder", <code key="dir">{backup.schedule.dir}</code>],
                ]}
              />
              {[backup.schedule.last_error, backup.schedule.prune_error].map((error) =>
                error && <Notice key={error} tone="bad" title={error} />
              )}
            </Panel>
            <Panel title="Disk space" actions={ask("RemoveOrphans", "Remove orphans")}>
              <Facts
                rows={[
                  ["Database", `${size(info.database.total_bytes)} in ${info.database.path}`],
                  ["Orphans", styled(orphanWords(info.orphans)) || "none"],
                ]}
              />
            </Panel>
          </div>
        )}
      </Loaded>
      {Asked && <Asked onClose={() => (setAsked(undefined), query.reload())} />}
    </Frame>
  );
}

function Stop({ onClose }: { onClose(): void }) {
  const [drain, setDrain] = useState(false);
  async function stop() {
    const { running } = await api.call("daemon_stop", { body: { drain } });
    if (drain && running) toast("The daemon stops once its running steps have ended", "attention");
  }
  return (
    <FormDialog danger title="Stop the daemon" submit="Stop it" onSubmit={stop} onClose={onClose}>
      <p>
        {STOP_WORDS} This page cannot start it: that takes <code>vincent web</code> in a terminal.
      </p>
      <Check label="Let the running steps end first" checked={drain} onChange={setDrain} />
    </FormDialog>
  );
}
