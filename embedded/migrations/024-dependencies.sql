-- The ids of the tasks that it runs and lands after.
ALTER TABLE tasks ADD COLUMN predecessors TEXT NOT NULL DEFAULT '[]';
-- By the id of each task whose unlanded work it has: how often that task had landed by then.
ALTER TABLE tasks ADD COLUMN builds_on TEXT NOT NULL DEFAULT '{}';
ALTER TABLE tasks ADD COLUMN waits_for TEXT NOT NULL DEFAULT '[]';
ALTER TABLE tasks ADD COLUMN auto_land INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN tries TEXT;
ALTER TABLE tasks ADD COLUMN changes TEXT;

-- Later commits than base_sha from which the branch's own work may be measured.
ALTER TABLE workspaces ADD COLUMN starts TEXT NOT NULL DEFAULT '[]';

CREATE INDEX tasks_dependent ON tasks (id) WHERE state <> 'archived' AND predecessors <> '[]';
CREATE INDEX tasks_to_land ON tasks (id) WHERE state = 'done' AND auto_land;
CREATE INDEX tasks_passed_over ON tasks (id) WHERE state <> 'archived' AND tries ->> 'picked' <> id;
DROP INDEX tasks_checked;

-- A row for each try of a group from which one was picked. It outlives its task and its project.
CREATE TABLE picks (
  task_id INTEGER NOT NULL,
  project_id INTEGER NOT NULL,
  workflow TEXT NOT NULL,
  agent TEXT NOT NULL,
  model TEXT,
  won INTEGER NOT NULL,
  picked_at INTEGER NOT NULL
) STRICT;

CREATE INDEX picks_by_time ON picks (picked_at);
