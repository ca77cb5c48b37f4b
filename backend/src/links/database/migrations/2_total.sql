-- Its one row sums the links' bodies, so that the quota costs the same however many there are.
CREATE TABLE total (
    one BIGINT NOT NULL PRIMARY KEY CHECK (one = 1),
    bytes BIGINT NOT NULL
);

INSERT INTO total (one, bytes) SELECT 1, COALESCE(SUM(LENGTH(body)), 0) FROM links;
