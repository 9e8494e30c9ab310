-- The checks that a person has replaced in a retry of the task, or of a lane below it.
ALTER TABLE tasks ADD COLUMN edited_checks TEXT NOT NULL DEFAULT '[]';
