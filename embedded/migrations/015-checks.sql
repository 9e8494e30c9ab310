-- Counts up whenever the task or chat may have come to wait on something new.
ALTER TABLE tasks ADD COLUMN decision INTEGER NOT NULL DEFAULT 0;
ALTER TABLE chats ADD COLUMN decision INTEGER NOT NULL DEFAULT 0;

ALTER TABLE tasks ADD COLUMN own_check TEXT;
ALTER TABLE tasks ADD COLUMN checked TEXT;

CREATE INDEX tasks_checked ON tasks (id) WHERE worktree_path NOTNULL AND checked ->> 'tree' NOTNULL;

ALTER TABLE step_runs ADD COLUMN tree_before TEXT;
ALTER TABLE step_runs ADD COLUMN checked_by TEXT;

UPDATE step_runs SET checked_by = 'step' WHERE check_exit_code NOTNULL;
