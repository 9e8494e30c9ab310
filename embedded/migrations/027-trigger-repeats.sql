-- An event that meets the same fate again is a count on one row. `created_at` is the first time.
ALTER TABLE trigger_deliveries ADD COLUMN count INTEGER NOT NULL DEFAULT 1;
ALTER TABLE trigger_deliveries ADD COLUMN last_at INTEGER NOT NULL DEFAULT 0;
-- What a refusal holds besides its message, which is the row's `detail`.
ALTER TABLE trigger_deliveries ADD COLUMN refusal TEXT;

CREATE TEMP TABLE folded (id INTEGER PRIMARY KEY, count INTEGER, first_at INTEGER, last_at INTEGER);

-- An event names the row of each firing, so those are never folded.
INSERT INTO folded
SELECT min(id), count(*), min(created_at), max(created_at) FROM trigger_deliveries
GROUP BY trigger_id, event_id, dedupe_key, concurrency_key, outcome, task_id, superseded_task_id,
  detail, iif(outcome = 'fired', id, 0);

DELETE FROM trigger_deliveries WHERE id NOT IN (SELECT id FROM folded);

UPDATE trigger_deliveries SET (count, created_at, last_at) =
  (SELECT count, first_at, last_at FROM folded WHERE folded.id = trigger_deliveries.id);

DROP TABLE folded;

UPDATE trigger_deliveries
SET detail = detail ->> '$.error.message', refusal = json_remove(detail -> '$.error', '$.message')
WHERE outcome = 'refused' AND json_valid(detail);

CREATE INDEX trigger_deliveries_by_event ON trigger_deliveries (trigger_id, event_id, dedupe_key);
CREATE INDEX trigger_deliveries_by_outcome ON trigger_deliveries (trigger_id, outcome);

-- Until now a polled line with a numeric id was passed over, so such lines have yet to be seeded.
ALTER TABLE trigger_state ADD COLUMN numbers_unseeded INTEGER NOT NULL DEFAULT 0;
UPDATE trigger_state SET numbers_unseeded = 1 WHERE source = 'command';
