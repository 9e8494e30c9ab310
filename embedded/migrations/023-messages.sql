-- What a person has said or attached, to the agent of a task or of a chat.
CREATE TABLE messages (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  task_id INTEGER REFERENCES tasks ON DELETE CASCADE,
  chat_id INTEGER REFERENCES chats ON DELETE CASCADE,
  text TEXT NOT NULL,
  files TEXT NOT NULL,
  key TEXT,
  state TEXT NOT NULL DEFAULT 'waiting',
  run_id INTEGER,
  created_at INTEGER NOT NULL
) STRICT;

CREATE INDEX messages_by_owner ON messages (task_id, chat_id);
CREATE INDEX messages_of_chats ON messages (chat_id) WHERE chat_id NOTNULL;
CREATE INDEX messages_waiting ON messages (chat_id) WHERE state = 'waiting';

ALTER TABLE runs ADD COLUMN session_note TEXT;

ALTER TABLE tasks ADD COLUMN session_floor INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN attended TEXT;
