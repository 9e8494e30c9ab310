-- A cost that leaves out some of what the agent did.
ALTER TABLE runs ADD COLUMN cost_incomplete INTEGER NOT NULL DEFAULT 0;
UPDATE runs SET cost_incomplete = 1 WHERE agent NOTNULL AND pid NOTNULL AND cost_usd ISNULL;

-- The ids of the tasks whose agents set this one going, and whose caps it therefore shares.
ALTER TABLE tasks ADD COLUMN charged_to TEXT NOT NULL DEFAULT '[]';

-- A row for each agent run. It outlives its run, its task or chat and its project.
CREATE TABLE spend (
  id INTEGER PRIMARY KEY,
  run_id INTEGER REFERENCES runs ON DELETE SET NULL,
  -- 'task', 'chat' or 'subagent'.
  spender TEXT NOT NULL,
  task_id INTEGER,
  chat_id INTEGER,
  project_id INTEGER NOT NULL,
  project_name TEXT NOT NULL,
  workflow TEXT,
  agent TEXT NOT NULL,
  model TEXT,
  session_id TEXT,
  started_at INTEGER NOT NULL,
  input_tokens INTEGER,
  output_tokens INTEGER,
  cost_usd REAL,
  cost_incomplete INTEGER NOT NULL
) STRICT;

CREATE UNIQUE INDEX spend_of_runs ON spend (run_id);
CREATE INDEX spend_by_time ON spend (started_at);
CREATE INDEX spend_of_sessions ON spend (session_id) WHERE session_id NOTNULL;

-- Whose caps each row counts toward: 'task:7', 'tree:7' or 'subagent:3'.
CREATE TABLE charges (
  account TEXT NOT NULL,
  spend_id INTEGER NOT NULL REFERENCES spend,
  PRIMARY KEY (account, spend_id)
) STRICT, WITHOUT ROWID;

INSERT INTO spend
SELECT NULL, runs.id,
  CASE WHEN task_id NOTNULL THEN 'task' WHEN subagents.id NOTNULL THEN 'subagent' ELSE 'chat' END,
  task_id, chat_id, projects.id, projects.name, workflow, runs.agent,
  coalesce(runs.model, nullif(chats.model, '')), runs.session_id, runs.started_at,
  input_tokens, output_tokens, cost_usd, cost_incomplete
FROM runs
  LEFT JOIN tasks ON tasks.id = task_id
  LEFT JOIN chats ON chats.id = chat_id
  LEFT JOIN subagents ON subagents.id = chat_id
  JOIN projects ON projects.id = coalesce(tasks.project_id, chats.project_id)
WHERE runs.agent NOTNULL ORDER BY runs.id;

INSERT INTO charges
WITH RECURSIVE tree (root, id) AS (
  SELECT id, id FROM tasks WHERE parent_task_id ISNULL
  UNION ALL SELECT root, tasks.id FROM tree JOIN tasks ON parent_task_id = tree.id)
SELECT 'tree:' || root, spend.id FROM spend JOIN tree ON tree.id = task_id
UNION ALL SELECT 'task:' || task_id, id FROM spend WHERE spender = 'task'
UNION ALL SELECT 'subagent:' || chat_id, id FROM spend WHERE spender = 'subagent';

-- Statistics read only failures from the runs themselves.
DROP INDEX runs_counted;
DROP INDEX runs_turns_counted;
CREATE INDEX runs_failed ON runs (started_at, failure_reason, task_id)
  WHERE state = 'failed' AND task_id NOTNULL;
