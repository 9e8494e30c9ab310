-- The ref that keeps a workspace's checkpoints, and a change of its files that is not yet made.
ALTER TABLE workspaces ADD COLUMN checkpoint_ref TEXT;
ALTER TABLE workspaces ADD COLUMN restoring TEXT;

ALTER TABLE runs ADD COLUMN checkpoint_before TEXT;
ALTER TABLE runs ADD COLUMN checkpoint_after TEXT;
ALTER TABLE runs ADD COLUMN rewound INTEGER NOT NULL DEFAULT 0;

ALTER TABLE tasks ADD COLUMN before_rewind TEXT;

-- A task that was cancelled can land too.
DROP INDEX tasks_to_archive;
CREATE INDEX tasks_to_archive ON tasks (id) WHERE state <> 'archived' AND landed ->> 'archive';
