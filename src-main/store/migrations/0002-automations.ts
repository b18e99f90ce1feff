/** Adds what the events in `source` spent. Every time zone's day begins on a quarter of an hour. */
const addSpending = (source: string) => `
  INSERT INTO spending
    SELECT spent.at / 900000, runs.skill, EXISTS (SELECT 1 FROM firings WHERE run_id = runs.id), runs.title,
      coalesce(spent.data ->> '$.usage.costUsd', 0), round(coalesce(spent.data ->> '$.usage.totalTokens', 0)),
      spent.data ->> '$.usage.estimated' IS 1
    FROM ${source} AS spent JOIN runs ON runs.id = spent.run_id
    WHERE instr(spent.data, '"usage":{')
      AND (spent.data ->> '$.usage.costUsd' > 0 OR spent.data ->> '$.usage.totalTokens' > 0)
  ON CONFLICT DO UPDATE SET title = excluded.title, usd = usd + excluded.usd, tokens = tokens + excluded.tokens,
    estimated = estimated OR excluded.estimated;
`;

export const automations = `
CREATE TABLE automations (
  id TEXT PRIMARY KEY,
  definition TEXT NOT NULL,
  state TEXT NOT NULL,
  failures INTEGER NOT NULL DEFAULT 0,
  next_at INTEGER,
  zone TEXT,
  trouble TEXT
) STRICT;

CREATE TABLE firings (
  id TEXT PRIMARY KEY,
  automation TEXT NOT NULL,
  cause TEXT NOT NULL,
  due_at INTEGER NOT NULL,
  file TEXT,
  makers TEXT NOT NULL,
  state TEXT NOT NULL,
  run_id TEXT UNIQUE,
  staged TEXT,
  result TEXT,
  message TEXT,
  told INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX firings_by_automation ON firings (automation);
CREATE INDEX firings_by_state ON firings (state, automation);
CREATE INDEX firings_untold ON firings (automation) WHERE NOT told;

CREATE TABLE file_marks (
  mark TEXT NOT NULL,
  automation TEXT NOT NULL,
  made INTEGER NOT NULL,
  firing TEXT,
  PRIMARY KEY (mark, automation)
) STRICT, WITHOUT ROWID;
CREATE INDEX file_marks_by_firing ON file_marks (firing) WHERE firing IS NOT NULL;

CREATE TABLE spending (
  quarter INTEGER NOT NULL,
  skill TEXT NOT NULL,
  automated INTEGER NOT NULL,
  title TEXT NOT NULL,
  usd REAL NOT NULL,
  tokens INTEGER NOT NULL,
  estimated INTEGER NOT NULL,
  PRIMARY KEY (quarter, skill, automated)
) STRICT, WITHOUT ROWID;

${addSpending('events')}

CREATE TRIGGER count_spending AFTER INSERT ON events WHEN instr(NEW.data, '"usage":{') BEGIN
${addSpending('(SELECT NEW.run_id AS run_id, NEW.at AS at, NEW.data AS data)')}
END;
`;
