-- Times are milliseconds since 1970, and flags are 0 or 1. The tables of the first migration keep
-- their columns, unique keys and meaning, so that a node which knows only those can go on serving.

-- Tells this database from its copies and backups, each of which draws a new number.
INSERT INTO counters (name, value)
VALUES ('epoch', random() & 0x7fffffffffffffff);
