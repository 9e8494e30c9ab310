-- What tasks, chats and the table of ports each kept of a worktree becomes one record.
CREATE TABLE workspaces (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL,
  project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
  task_id INTEGER REFERENCES tasks ON DELETE CASCADE,
  chat_id INTEGER REFERENCES chats ON DELETE CASCADE,
  state TEXT NOT NULL DEFAULT 'absent',
  -- Beneath the data directory, so that it holds wherever that is restored.
  folder TEXT NOT NULL,
  branch TEXT NOT NULL,
  base_branch TEXT NOT NULL,
  base_sha TEXT,
  base_refresh TEXT,
  port INTEGER,
  container TEXT,
  CHECK ((task_id ISNULL) <> (chat_id ISNULL))
) STRICT;

INSERT INTO workspaces
SELECT NULL, 'task', project_id, id, NULL,
  CASE
    WHEN worktree_path ISNULL THEN iif(worktree_claimed, 'making', 'absent')
    ELSE iif(worktree_claimed, 'lost', 'made')
  END,
  'worktrees/' || iif(worktree_path LIKE '%chat-' || source_chat_id, 'chat-' || source_chat_id, id),
  branch_name, base_branch, base_sha, base_refresh,
  (SELECT first FROM port_blocks WHERE worktree = worktree_path), container
FROM tasks;

INSERT INTO workspaces
SELECT NULL, 'scratch', project_id, id, NULL, 'made', 'landings/' || id, branch_name, base_branch,
  NULL, NULL, (SELECT first FROM port_blocks WHERE worktree LIKE '%landings_' || id),
  json_remove(container, '$.recipe')
FROM tasks WHERE landing NOTNULL;

-- A chat in several repositories has one for each, in a folder of its own.
WITH checkout AS (
  SELECT chats.id AS chat, coalesce(key, 0) AS position, value ->> 'folder' AS name,
    coalesce(value ->> 'project_id', project_id) AS project,
    coalesce(value ->> 'base_branch', base_branch) AS base,
    iif(value ISNULL, base_sha, value ->> 'base_sha') AS sha
  FROM chats LEFT JOIN json_each(checkouts)
)
INSERT INTO workspaces
SELECT NULL, 'chat', project, NULL, chat,
  CASE
    WHEN worktree_path ISNULL THEN 'absent'
    WHEN making ISNULL THEN 'made' ELSE iif(sha ISNULL, 'absent', 'making')
  END,
  'worktrees/chat-' || chat || coalesce('/' || name, ''), branch, base, sha,
  iif(position = 0, base_refresh, NULL),
  (SELECT first FROM port_blocks WHERE worktree IN
    (worktree_path || coalesce('/' || name, ''), worktree_path || '\' || name)),
  NULL
FROM checkout JOIN chats ON chats.id = chat
WHERE project IN (SELECT id FROM projects)
ORDER BY chat, position;

CREATE UNIQUE INDEX workspaces_of_tasks ON workspaces (task_id, kind) WHERE task_id NOTNULL;
CREATE INDEX workspaces_of_chats ON workspaces (chat_id) WHERE chat_id NOTNULL;
CREATE INDEX workspaces_by_branch ON workspaces (project_id, branch);
CREATE INDEX workspaces_on_disk ON workspaces (id) WHERE state <> 'absent';
CREATE UNIQUE INDEX workspaces_by_port ON workspaces (port) WHERE port NOTNULL;

DROP TABLE port_blocks;

DROP INDEX tasks_by_branch;
DROP INDEX tasks_with_worktree;
DROP INDEX tasks_checked;
CREATE INDEX tasks_checked ON tasks (id) WHERE state <> 'archived' AND checked ->> 'tree' NOTNULL;

ALTER TABLE tasks DROP COLUMN branch_name;
ALTER TABLE tasks DROP COLUMN base_branch;
ALTER TABLE tasks DROP COLUMN base_sha;
ALTER TABLE tasks DROP COLUMN base_refresh;
ALTER TABLE tasks DROP COLUMN worktree_path;
ALTER TABLE tasks DROP COLUMN worktree_claimed;
ALTER TABLE tasks DROP COLUMN container;

ALTER TABLE chats DROP COLUMN branch;
ALTER TABLE chats DROP COLUMN base_branch;
ALTER TABLE chats DROP COLUMN base_sha;
ALTER TABLE chats DROP COLUMN base_refresh;
ALTER TABLE chats DROP COLUMN worktree_path;
ALTER TABLE chats DROP COLUMN checkouts;
