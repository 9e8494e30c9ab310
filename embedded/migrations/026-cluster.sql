-- The runtime and image that were asked for with the task.
ALTER TABLE tasks ADD COLUMN container_override TEXT;
-- Another system's own words for why the task is on hold.
ALTER TABLE tasks ADD COLUMN queued_detail TEXT;
