/** Step N takes the database from format N to N + 1. A released step never changes. */
export const MIGRATIONS = [
  `
  CREATE TABLE chats (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL DEFAULT '',
    head INTEGER, -- the last event of the branch in view; null until the first message
    updated_at INTEGER NOT NULL,
    pinned INTEGER NOT NULL DEFAULT 0,
    deleted INTEGER NOT NULL DEFAULT 0, -- and not yet purged, so that it can be undone
    running INTEGER NOT NULL DEFAULT 0, -- still set at launch, it marks a turn that was cut short
    options TEXT NOT NULL DEFAULT '{}',
    usage TEXT,
    context TEXT,
    queued TEXT,
    draft TEXT
  ) STRICT;
  CREATE INDEX chats_in_order ON chats (pinned, updated_at) WHERE head IS NOT NULL AND NOT deleted;
  CREATE INDEX chats_unsettled ON chats (id) WHERE head IS NULL OR deleted OR running;

  CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat_id TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    parent INTEGER,
    at INTEGER NOT NULL,
    type TEXT NOT NULL,
    data TEXT NOT NULL
  ) STRICT;
  CREATE INDEX events_by_parent ON events (chat_id, parent);

  CREATE TABLE partial_replies (
    chat_id TEXT PRIMARY KEY REFERENCES chats ON DELETE CASCADE,
    reply TEXT NOT NULL
  ) STRICT;

  CREATE TABLE files (
    id TEXT PRIMARY KEY,
    chat_id TEXT REFERENCES chats ON DELETE CASCADE, -- null for "Try it", kept until the next launch
    bytes BLOB NOT NULL
  ) STRICT;
  CREATE INDEX files_by_chat ON files (chat_id);

  CREATE VIRTUAL TABLE words USING fts5 (text, content = '', tokenize = "unicode61 remove_diacritics 2 categories 'L* N* M* Co'");
  INSERT INTO words (words, rank) VALUES ('secure-delete', 1);

  CREATE TABLE rules (
    id TEXT PRIMARY KEY,
    chat_id TEXT REFERENCES chats ON DELETE CASCADE,
    rule TEXT NOT NULL
  ) STRICT;

  -- Configs and tool definitions that a grant was made for, to show what has changed since.
  CREATE TABLE snapshots (digest TEXT PRIMARY KEY, text TEXT NOT NULL) STRICT;

  CREATE TABLE calls (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    origin TEXT NOT NULL,
    chat_id TEXT,
    call_id TEXT,
    server TEXT NOT NULL,
    tool TEXT NOT NULL,
    decision TEXT NOT NULL,
    rule_id TEXT,
    rule TEXT,
    duration_ms REAL,
    outcome TEXT NOT NULL,
    proposed TEXT,
    edited TEXT
  ) STRICT;
  CREATE INDEX calls_by_chat ON calls (chat_id);
  CREATE INDEX calls_by_rule ON calls (rule_id) WHERE rule_id IS NOT NULL;
  CREATE INDEX calls_running ON calls (id) WHERE outcome = 'running';

  CREATE TABLE known_servers (
    name TEXT PRIMARY KEY,
    config_digest TEXT NOT NULL,
    outline TEXT NOT NULL,
    facts TEXT NOT NULL
  ) STRICT;
  `,
]
