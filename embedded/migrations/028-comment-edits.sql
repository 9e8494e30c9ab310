-- A deleted comment is kept, out of sight, so that the deletion can be undone.
ALTER TABLE review_comments ADD COLUMN deleted INTEGER NOT NULL DEFAULT 0;

CREATE TRIGGER search_changed_comment AFTER UPDATE OF body, deleted ON review_comments BEGIN
  DELETE FROM search_texts WHERE task_id = old.task_id AND place = 'comment' AND source_id = old.id;
  INSERT INTO search_texts (place, task_id, source_id)
  SELECT 'comment', new.task_id, new.id WHERE NOT new.deleted;
END;
