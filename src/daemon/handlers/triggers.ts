import { requireProject } from "../../engine/lookup.ts";
import { acceptPush } from "../../triggers/accept.ts";
import { dryPoll, testEvent } from "../../triggers/dry-run.ts";
import { createTrigger, deleteTrigger, patchTrigger, writeTrigger } from "../../triggers/edit.ts";
import { EXTENSION, parseTrigger } from "../../triggers/file/parse.ts";
import { triggerSchema } from "../../triggers/file/schema.ts";
import type { TriggerFile } from "../../triggers/files.ts";
import { sampleEvent } from "../../triggers/sample.ts";
import { deliveryJson, triggerRow } from "../../triggers/view.ts";
import type { Daemon } from "../daemon.ts";
import { readBytes } from "../http/body.ts";
import type { Handlers } from "../http/handlers.ts";

const DELIVERIES_SHOWN = 100;

export function triggerHandlers({ engine, triggers, drained }: Daemon) {
  const { store, config } = engine;
  const { triggerFiles } = triggers;
  const row = (file: TriggerFile) => triggerRow(engine, file);
  const current = (id: string) => {
    triggers.refresh();
    return triggerFiles.require(id);
  };
  const written = ({ id, file, version, errors }: TriggerFile) => ({ id, file, version, errors });
  return {
    trigger_list: () => ({
      enabled: config().triggers.enabled,
      dir: triggerFiles.dir,
      triggers: triggers.refresh().map(row),
    }),
    trigger_get({ params }) {
      const file = current(params.id);
      const { text: source, trigger, written } = file;
      const sample = trigger && sampleEvent(store, trigger);
      return { ...row(file), source, definition: trigger ? written : null, sample };
    },
    trigger_create({ body }) {
      requireProject(store, body.project_id);
      createTrigger(triggerFiles, body);
      return written(current(body.id));
    },
    trigger_patch({ params, body }) {
      patchTrigger(triggerFiles, params.id, body);
      return written(current(params.id));
    },
    trigger_write({ params, body }) {
      writeTrigger(triggerFiles, params.id, body);
      return written(current(params.id));
    },
    trigger_delete({ params, query }) {
      deleteTrigger(triggerFiles, params.id, query.version);
      triggers.refresh();
    },
    trigger_validate({ body }) {
      const { errors } = parseTrigger(body.source, body.id ? body.id + EXTENSION : undefined);
      return { valid: errors.length === 0, errors };
    },
    trigger_schema: triggerSchema,
    trigger_test: ({ params, body }) => testEvent(triggers, current(params.id), body.event),
    trigger_poll: ({ params }) => dryPoll(triggers, current(params.id), drained),
    trigger_deliveries({ params, query }) {
      const { limit = DELIVERIES_SHOWN } = query;
      const rows = store.ledger.page(params.id, { ...query, limit: limit + 1 });
      const deliveries = rows.slice(0, limit).map(deliveryJson);
      return { deliveries, next_before: rows.length > limit ? deliveries.at(-1)!.id : null };
    },
    async trigger_push({ params, request }) {
      triggerFiles.require(params.id);
      return await acceptPush(triggers, params.id, await readBytes(request, true), request.headers);
    },
  } satisfies Partial<Handlers>;
}
