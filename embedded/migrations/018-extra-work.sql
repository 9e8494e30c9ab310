-- A task's follow-up, revision, repair and landing become one record.
ALTER TABLE tasks ADD COLUMN extra_work TEXT NOT NULL DEFAULT '{"rounds":0,"open":[]}';

UPDATE tasks SET extra_work = json_set(extra_work, '$.rounds', follow_up_rounds)
WHERE follow_up_rounds > 0;

UPDATE tasks SET extra_work = json_set(extra_work, '$.lastWorkflow', json(ended_round))
WHERE ended_round NOTNULL;

-- From the outermost in: first a follow-up at whose gate a revision was asked for.
UPDATE tasks SET extra_work = json_insert(extra_work, '$.open[#]',
  json_set(follow_up -> '$.revision.outer', '$.kind', 'follow_up'))
WHERE json_type(follow_up, '$.revision.outer') = 'object';

UPDATE tasks SET extra_work = json_insert(extra_work, '$.open[#]', json_insert(
  json_patch(
    json_remove(follow_up, '$.revision'),
    json_remove(coalesce(follow_up -> 'revision', '{}'), '$.outer')
  ),
  '$.kind', iif(follow_up -> 'revision' ISNULL, 'follow_up', 'revision'),
  '$.round', follow_up_rounds
))
WHERE follow_up NOTNULL;

UPDATE tasks SET extra_work = json_insert(extra_work, '$.open[#]',
  json_set(repair, '$.kind', 'repair'))
WHERE repair NOTNULL;

UPDATE tasks SET extra_work = json_insert(extra_work, '$.open[#]',
  json_set(landing, '$.kind', 'landing', '$.round', follow_up_rounds))
WHERE landing NOTNULL;

DROP INDEX tasks_landing;
CREATE INDEX tasks_landing ON tasks (id) WHERE extra_work ->> '$.open[0].kind' = 'landing';

ALTER TABLE tasks DROP COLUMN follow_up;
ALTER TABLE tasks DROP COLUMN follow_up_rounds;
ALTER TABLE tasks DROP COLUMN ended_round;
ALTER TABLE tasks DROP COLUMN repair;
ALTER TABLE tasks DROP COLUMN landing;
