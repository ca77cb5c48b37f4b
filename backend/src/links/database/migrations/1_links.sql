-- Only types and statements that PostgreSQL has too.

CREATE TABLE links (
    id TEXT NOT NULL PRIMARY KEY,
    -- The day in UTC, as YYYY-MM-DD.
    created TEXT NOT NULL,
    -- Of the stored form.
    version BIGINT NOT NULL,
    -- JSON, compressed with Zstandard.
    body BYTEA NOT NULL
);

-- Its one row keys the IDs.
CREATE TABLE secret (
    one BIGINT NOT NULL PRIMARY KEY CHECK (one = 1),
    bytes BYTEA NOT NULL
);
