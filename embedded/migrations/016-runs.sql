-- Step runs and chat turns become one table.
CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL DEFAULT 'step',
  task_id INTEGER REFERENCES tasks ON DELETE CASCADE,
  chat_id INTEGER REFERENCES chats ON DELETE CASCADE,
  -- The id that clients know a turn by, if it had one before it was a run.
  former_id INTEGER,
  step_index INTEGER NOT NULL DEFAULT 0,
  step_id TEXT NOT NULL DEFAULT '',
  iteration INTEGER NOT NULL DEFAULT 0,
  attempt INTEGER NOT NULL,
  step_name TEXT NOT NULL DEFAULT '',
  step_type TEXT NOT NULL,
  state TEXT NOT NULL,
  loop_total INTEGER NOT NULL DEFAULT 0,
  loop_item TEXT,
  failure_reason TEXT,
  skip_reason TEXT,
  status_message TEXT,
  agent TEXT,
  adapter TEXT,
  model TEXT,
  effort TEXT,
  agent_source TEXT,
  model_source TEXT,
  effort_source TEXT,
  permission_mode TEXT,
  session_id TEXT,
  shell TEXT,
  work_dir TEXT,
  timeout_ms INTEGER NOT NULL DEFAULT 0,
  check_timeout_ms INTEGER NOT NULL DEFAULT 0,
  input_wait_ms INTEGER NOT NULL DEFAULT 0,
  prompt_override INTEGER NOT NULL DEFAULT 0,
  run_override INTEGER NOT NULL DEFAULT 0,
  input_truncated INTEGER NOT NULL DEFAULT 0,
  marker TEXT,
  pid INTEGER,
  process_identity TEXT,
  spawned_at INTEGER,
  container_id TEXT,
  exit_code INTEGER,
  check_exit_code INTEGER,
  checked_by TEXT,
  tree_before TEXT,
  input_tokens INTEGER,
  output_tokens INTEGER,
  cost_usd REAL,
  -- Beneath the folder of transcripts, so that it holds wherever that is restored.
  transcript TEXT,
  started_at INTEGER NOT NULL,
  finished_at INTEGER,
  result_summary TEXT NOT NULL DEFAULT '',
  failure_detail TEXT,
  failure_output TEXT,
  result TEXT,
  rendered_prompt TEXT,
  rendered_run TEXT,
  rendered_check TEXT,
  rendered_if TEXT,
  rendered_for_each TEXT,
  CHECK ((task_id ISNULL) <> (chat_id ISNULL))
) STRICT;

INSERT INTO runs
SELECT id,
  CASE step_id
    WHEN '__setup' THEN 'setup' WHEN '__teardown' THEN 'teardown'
    WHEN '__land' THEN 'landing' WHEN '__resolve' THEN 'resolver'
    WHEN '__repair' THEN 'repair' WHEN '__revise' THEN 'revision' ELSE 'step'
  END,
  task_id, NULL, NULL, step_index, step_id, iteration, attempt, step_name, step_type, state,
  loop_total, loop_item, failure_reason, skip_reason, status_message, agent, adapter, model, effort,
  agent_source, model_source, effort_source, permission_mode, NULL, shell, work_dir, timeout_ms,
  check_timeout_ms, input_wait_ms, prompt_override, run_override, input_truncated, marker, pid,
  process_identity, spawned_at, container_id, exit_code, check_exit_code, checked_by, tree_before,
  input_tokens, output_tokens, cost_usd,
  -- Trimming every character but the two separators leaves the directory.
  task_id || '/' || substr(transcript_path,
    1 + length(rtrim(transcript_path, replace(replace(transcript_path, '/', ''), '\', '')))),
  started_at, finished_at, result_summary, failure_detail, failure_output, result, rendered_prompt,
  rendered_run, rendered_check, rendered_if, rendered_for_each
FROM step_runs;

INSERT INTO runs (
  id, kind, chat_id, former_id, attempt, step_type, state, failure_reason, failure_detail, agent,
  adapter, session_id, marker, pid, process_identity, spawned_at, container_id, exit_code,
  input_tokens, output_tokens, cost_usd, transcript, started_at, finished_at, result,
  rendered_prompt
)
SELECT turn.id + (SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'step_runs'),
  'turn', chat_id, turn.id, seq, 'agent',
  CASE
    WHEN turn.state = 'done' THEN 'succeeded'
    WHEN fail_reason = 'canceled' THEN 'interrupted' ELSE turn.state
  END,
  iif(turn.state = 'interrupted', 'interrupted', fail_reason), error_message, agent, adapter,
  turn.session_id, marker, pid, process_identity, spawned_at,
  (SELECT 'vincent-task-' || id FROM tasks WHERE id = linked_task_id AND container NOTNULL),
  exit_code, input_tokens, output_tokens, cost_usd, 'chat-' || chat_id || '/' || seq || '.jsonl',
  started_at, ended_at, result_text, prompt
FROM chat_turns AS turn JOIN chats ON chats.id = chat_id;

-- No id that either table gave out comes back.
DELETE FROM sqlite_sequence WHERE name = 'runs';
INSERT INTO sqlite_sequence
SELECT 'runs', coalesce(sum(seq), 0) FROM sqlite_sequence WHERE name IN ('step_runs', 'chat_turns');

DROP TABLE step_runs;
DROP TABLE chat_turns;

CREATE UNIQUE INDEX runs_of_tasks ON runs (task_id, step_index, step_id, iteration, attempt)
  WHERE task_id NOTNULL;
CREATE UNIQUE INDEX runs_of_chats ON runs (chat_id, kind, attempt) WHERE chat_id NOTNULL;
CREATE INDEX runs_open ON runs (task_id) WHERE state = 'running';
CREATE INDEX runs_marked ON runs (task_id, chat_id) WHERE marker NOTNULL;

-- Only what statistics count, so that a command step which passes does not pay for it.
CREATE INDEX runs_counted ON runs (started_at)
  WHERE task_id NOTNULL AND (agent NOTNULL OR state = 'failed');
-- Holds all that statistics add up, so that they read no turn's text.
CREATE INDEX runs_turns_counted
  ON runs (started_at, chat_id, cost_usd, input_tokens, output_tokens, kind, finished_at)
  WHERE kind = 'turn' AND finished_at NOTNULL;
