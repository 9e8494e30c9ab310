-- A row for each text that search covers. The triggers below keep it in step with those texts.
CREATE TABLE search_texts (
  -- Rises with time, so that the index gives the newest first.
  id INTEGER PRIMARY KEY,
  place TEXT NOT NULL,
  task_id INTEGER REFERENCES tasks ON DELETE CASCADE,
  chat_id INTEGER REFERENCES chats ON DELETE CASCADE,
  -- The run, comment or message that has the text.
  source_id INTEGER,
  -- What the index was given, and must be given again to forget it. Splitting text into words takes
  -- more than SQL, so store/search/search.ts fills this in.
  words TEXT
) STRICT;

CREATE INDEX search_texts_of_tasks ON search_texts (task_id) WHERE task_id NOTNULL;
CREATE INDEX search_texts_of_chats ON search_texts (chat_id) WHERE chat_id NOTNULL;
CREATE INDEX search_texts_unsplit ON search_texts (id) WHERE words ISNULL;

CREATE VIEW search_sources AS
SELECT entry.id, place, entry.task_id, entry.chat_id, source_id,
  coalesce(tasks.project_id, chats.project_id) AS project_id,
  coalesce(tasks.title, chats.title) AS title,
  CASE place
    WHEN 'title' THEN coalesce(tasks.title, chats.title)
    WHEN 'description' THEN tasks.description
    WHEN 'result' THEN (SELECT result FROM runs WHERE id = source_id)
    WHEN 'prompt' THEN (SELECT rendered_prompt FROM runs WHERE id = source_id)
    WHEN 'comment' THEN (SELECT body FROM review_comments WHERE id = source_id)
    WHEN 'message' THEN (SELECT text FROM messages WHERE id = source_id)
  END AS text
FROM search_texts AS entry
LEFT JOIN tasks ON tasks.id = entry.task_id
LEFT JOIN chats ON chats.id = entry.chat_id;

CREATE VIRTUAL TABLE search_index USING fts5 (
  words, content = '', columnsize = 0, tokenize = ascii, prefix = '2 3'
);
INSERT INTO search_index (search_index, rank) VALUES ('secure-delete', 1);

-- A title's place in the index is 2^40 higher, so that titles come first with no sorting.
CREATE TRIGGER search_adds AFTER UPDATE OF words ON search_texts WHEN old.words ISNULL BEGIN
  INSERT INTO search_index (rowid, words) VALUES (new.id + ((new.place = 'title') << 40), new.words);
END;

CREATE TRIGGER search_forgets AFTER DELETE ON search_texts WHEN old.words NOTNULL BEGIN
  INSERT INTO search_index (search_index, rowid, words)
  VALUES ('delete', old.id + ((old.place = 'title') << 40), old.words);
END;

CREATE TRIGGER search_new_task AFTER INSERT ON tasks BEGIN
  INSERT INTO search_texts (place, task_id) VALUES ('title', new.id);
  INSERT INTO search_texts (place, task_id) SELECT 'description', new.id WHERE new.description <> '';
END;

CREATE TRIGGER search_edited_task AFTER UPDATE OF title, description ON tasks
WHEN (new.title, new.description) <> (old.title, old.description) BEGIN
  DELETE FROM search_texts WHERE task_id = new.id AND place IN ('title', 'description');
  INSERT INTO search_texts (place, task_id) VALUES ('title', new.id);
  INSERT INTO search_texts (place, task_id) SELECT 'description', new.id WHERE new.description <> '';
END;

CREATE TRIGGER search_new_chat AFTER INSERT ON chats BEGIN
  INSERT INTO search_texts (place, chat_id) VALUES ('title', new.id);
END;

CREATE TRIGGER search_new_run AFTER INSERT ON runs WHEN new.step_type = 'agent' BEGIN
  INSERT INTO search_texts (place, chat_id, source_id)
  SELECT 'prompt', new.chat_id, new.id WHERE new.kind = 'turn';
  INSERT INTO search_texts (place, task_id, chat_id, source_id)
  SELECT 'result', new.task_id, new.chat_id, new.id WHERE new.result <> '';
END;

CREATE TRIGGER search_new_result AFTER UPDATE OF result ON runs
WHEN new.step_type = 'agent' AND new.result IS NOT old.result BEGIN
  DELETE FROM search_texts WHERE old.result <> ''
    AND (task_id = new.task_id OR chat_id = new.chat_id) AND place = 'result' AND source_id = new.id;
  INSERT INTO search_texts (place, task_id, chat_id, source_id)
  SELECT 'result', new.task_id, new.chat_id, new.id WHERE new.result <> '';
END;

CREATE TRIGGER search_new_comment AFTER INSERT ON review_comments BEGIN
  INSERT INTO search_texts (place, task_id, source_id) VALUES ('comment', new.task_id, new.id);
END;

CREATE TRIGGER search_deleted_comment AFTER DELETE ON review_comments BEGIN
  DELETE FROM search_texts WHERE task_id = old.task_id AND place = 'comment' AND source_id = old.id;
END;

CREATE TRIGGER search_new_message AFTER INSERT ON messages WHEN new.text <> '' BEGIN
  INSERT INTO search_texts (place, task_id, chat_id, source_id)
  VALUES ('message', new.task_id, new.chat_id, new.id);
END;

INSERT INTO search_texts (place, task_id, chat_id, source_id)
SELECT place, task_id, chat_id, source_id FROM (
  SELECT 'title' AS place, id AS task_id, NULL AS chat_id, NULL AS source_id, created_at AS at
  FROM tasks
  UNION ALL SELECT 'description', id, NULL, NULL, created_at FROM tasks WHERE description <> ''
  UNION ALL SELECT 'title', NULL, id, NULL, created_at FROM chats
  UNION ALL SELECT 'prompt', NULL, chat_id, id, started_at FROM runs WHERE kind = 'turn'
  UNION ALL SELECT 'result', task_id, chat_id, id, coalesce(finished_at, started_at) FROM runs
    WHERE step_type = 'agent' AND result <> ''
  UNION ALL SELECT 'comment', task_id, NULL, review_comments.id, updated_at
    FROM review_comments JOIN tasks ON tasks.id = task_id
  UNION ALL SELECT 'message', task_id, chat_id, id, created_at FROM messages WHERE text <> ''
) ORDER BY at, task_id, chat_id, source_id;
