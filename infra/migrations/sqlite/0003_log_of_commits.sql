-- Times are milliseconds since 1970, and flags are 0 or 1. A line that starts with "-- Step:" is
-- logged as progress. Every table that background work starts from has a column renamed or is
-- replaced, so that a node of an earlier release fails before it writes.

-- Step: the log of commits

-- The end of the log, in one row. A commit locks it last, which puts all commits into one order.
CREATE TABLE head (
    position INTEGER NOT NULL,
    tag INTEGER NOT NULL,
    previous_tag INTEGER NOT NULL,
    last_place INTEGER NOT NULL, -- in the finishing order
    last_account_change INTEGER NOT NULL, -- a position
    outage INTEGER NOT NULL, -- the last time at which a node could not take moves
    outage_position INTEGER NOT NULL,
    -- The newest match from before this migration. Only up to it can a move's retry key be in
    -- `retry_keys` or `move_keys`.
    last_old_match TEXT
) STRICT;
INSERT INTO head VALUES (
    0, random() & 0x7fffffffffffffff, 0,
    (SELECT value FROM counters WHERE name = 'finishes'), 0,
    (SELECT value FROM counters WHERE name = 'outage'), 0,
    (SELECT max(match_id) FROM secrets)
);

CREATE TABLE commits (
    position INTEGER NOT NULL PRIMARY KEY,
    tag INTEGER NOT NULL UNIQUE, -- chosen before the commit, so that its other rows can name it
    touched BLOB NOT NULL -- a list in the Postcard format, as commits.rs defines it
) STRICT;
INSERT INTO commits SELECT position, tag, x'00' FROM head;

-- The commit that last changed the match. An old value names no commit, and so counts as long ago.
ALTER TABLE progress RENAME COLUMN stamp TO tag;

-- A player's part in a match has ended, or a match that is over has changed once more.
DROP TABLE departures;
CREATE TABLE departures (
    player TEXT NOT NULL,
    match_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    PRIMARY KEY (player, match_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX departures_by_position ON departures (player, position, match_id);

-- Step: retry keys of moves

-- On the first event of a move or a turn: hashes of its player and key, and of its request.
ALTER TABLE events ADD COLUMN retry_key INTEGER;
ALTER TABLE events ADD COLUMN retry_fingerprint INTEGER;

-- Step: the audit log

ALTER TABLE events ADD COLUMN token BLOB; -- the id of the token that made the event

CREATE TABLE audit_log (
    at INTEGER NOT NULL,
    number INTEGER NOT NULL, -- orders the entries of one millisecond
    action TEXT NOT NULL,
    actor TEXT NOT NULL,
    match_id TEXT,
    player TEXT,
    token TEXT,
    reason TEXT,
    PRIMARY KEY (at, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX audit_log_by_match ON audit_log (match_id, at, number) WHERE match_id IS NOT NULL;
CREATE INDEX audit_log_by_player ON audit_log (player, at, number) WHERE player IS NOT NULL;
CREATE INDEX audit_log_of_server ON audit_log (at, number) WHERE action IN ('outage', 'restored');
CREATE TRIGGER audit_log_is_never_updated BEFORE UPDATE ON audit_log
BEGIN SELECT RAISE(ABORT, 'the audit log is immutable'); END;
CREATE TRIGGER audit_log_is_never_deleted BEFORE DELETE ON audit_log
BEGIN SELECT RAISE(ABORT, 'the audit log is immutable'); END;

-- Step: players and tokens

DROP VIEW bearers;
DROP TRIGGER players_are_stamped;

ALTER TABLE tokens ADD COLUMN made_by TEXT; -- the id of the token that asked for it
ALTER TABLE tokens RENAME COLUMN issued_after TO ordinal; -- rises with each token of a player
INSERT INTO tokens (player, id, name, scope, hash, ordinal)
SELECT id, id, 'first', 'full', token_hash, -1 FROM players WHERE token_hash IS NOT NULL;

ALTER TABLE players RENAME TO old_players;
CREATE TABLE players (
    id TEXT NOT NULL PRIMARY KEY,
    name TEXT, -- NULL once erased
    is_suspended INTEGER NOT NULL DEFAULT 0,
    withdraw_at INTEGER -- set until they are out of everything, if suspended or erased
) STRICT, WITHOUT ROWID;
INSERT INTO players
SELECT id, name, COALESCE(is_suspended, 0), withdraw_at FROM old_players LEFT JOIN standings ON player = id;
DROP TABLE old_players;
DROP TABLE standings;
DELETE FROM retry_keys WHERE owner IN (SELECT id FROM players WHERE name IS NULL);
CREATE INDEX withdrawals ON players (withdraw_at, id) WHERE withdraw_at IS NOT NULL;

-- Step: apps

CREATE TABLE apps (
    id TEXT NOT NULL PRIMARY KEY,
    name TEXT NOT NULL,
    token_id TEXT NOT NULL,
    hash BLOB NOT NULL UNIQUE,
    salt BLOB NOT NULL,
    is_disabled INTEGER NOT NULL DEFAULT 0,
    users INTEGER NOT NULL DEFAULT 0 -- how many it has made
) STRICT, WITHOUT ROWID;

ALTER TABLE players ADD COLUMN app TEXT;
ALTER TABLE players ADD COLUMN app_user TEXT; -- the app's own id for them, until they are erased
CREATE UNIQUE INDEX players_by_app ON players (app, app_user) WHERE app IS NOT NULL;
ALTER TABLE tokens ADD COLUMN expires_at INTEGER;

CREATE TABLE labels (
    match_id TEXT NOT NULL PRIMARY KEY,
    label TEXT NOT NULL,
    player TEXT NOT NULL, -- who set it
    app TEXT
) STRICT, WITHOUT ROWID;
CREATE INDEX labels_by_player ON labels (player, label, match_id);
CREATE INDEX labels_by_app ON labels (app, label, match_id) WHERE app IS NOT NULL;

CREATE TABLE webhooks (
    id TEXT NOT NULL PRIMARY KEY,
    app TEXT NOT NULL,
    url TEXT NOT NULL,
    types TEXT NOT NULL, -- a JSON list
    secret BLOB NOT NULL,
    cursor TEXT NOT NULL, -- before the oldest item that has not been delivered
    is_active INTEGER NOT NULL DEFAULT 1,
    revision INTEGER NOT NULL DEFAULT 0, -- rises with each of the app's changes
    old_secret BLOB,
    old_secret_until INTEGER,
    failing_since INTEGER,
    not_before INTEGER NOT NULL DEFAULT 0, -- from the receiver's Retry-After
    last_failure TEXT -- JSON
) STRICT, WITHOUT ROWID;
CREATE INDEX webhooks_by_app ON webhooks (app, id);

-- Step: listings

DROP TRIGGER tables_follow_new_listings;
DROP TRIGGER tables_follow_changed_listings;
DROP INDEX public_listings_by_creator;
ALTER TABLE listings ADD COLUMN creator TEXT;
UPDATE listings SET creator = substr(outline, instr(outline, '"creator":"') + 11, 32);
CREATE INDEX public_listings_by_creator ON listings (creator, game, status, match_id) WHERE is_public = 1;

-- Step: ratings and seeks

-- Ratings are counted anew by another method, so a recount that was under way starts again. The row
-- `rating_method` holds the first generation of that method. With nothing counted, it is the live one.
UPDATE bookmarks SET generation = generation + 1, place = 0 WHERE name = 'ratings draft';
INSERT INTO bookmarks
SELECT 'rating_method', CASE WHEN live.place = 0 THEN live.generation ELSE draft.generation END, 0, 0
FROM bookmarks AS live, bookmarks AS draft WHERE live.name = 'ratings' AND draft.name = 'ratings draft';

-- When a match that its player had joined last failed to start.
ALTER TABLE seeks ADD COLUMN let_down_at INTEGER;
CREATE INDEX matched_seeks ON seeks (pool) WHERE status = 'matched' AND is_live = 1;

-- Step: checkpoints and due work

-- How far each projection has come in the finishing order.
CREATE TABLE checkpoints (
    name TEXT NOT NULL PRIMARY KEY,
    generation INTEGER NOT NULL, -- which ratings count, since a recount writes beside the old ones
    place INTEGER NOT NULL,
    revision INTEGER NOT NULL -- rises with every change
) STRICT, WITHOUT ROWID;
INSERT INTO checkpoints
SELECT CASE name WHEN 'ratings draft' THEN 'recount' WHEN 'export index' THEN 'export_index' ELSE name END,
    generation, place, revision
FROM bookmarks;
INSERT INTO checkpoints SELECT 'statistics', 0, value, 0 FROM counters WHERE name = 'counted';
INSERT INTO checkpoints SELECT 'ledger', 0, COALESCE(max(place), 0), 0 FROM ledger;
DROP TABLE bookmarks;
DROP TABLE counters;
DROP TABLE ratings;

ALTER TABLE ledger RENAME COLUMN leaf TO leaf_index;
ALTER TABLE leases RENAME COLUMN work TO job;
ALTER TABLE progress RENAME COLUMN due_at TO due;
ALTER TABLE arrangements RENAME COLUMN due_at TO due;
ALTER TABLE seeks RENAME COLUMN due_at TO due;
ALTER TABLE tournaments RENAME COLUMN due_at TO due;
ALTER TABLE review_queue RENAME COLUMN asked_at TO due;

-- Step: statistics and reviews

-- The old totals know no days and no cards played, so the matches are counted anew.
DROP TABLE figures;
CREATE TABLE figures (
    game TEXT NOT NULL,
    day TEXT NOT NULL, -- a date in UTC, or 'all'
    rules_version INTEGER NOT NULL,
    players INTEGER NOT NULL,
    has_bots INTEGER NOT NULL,
    totals TEXT NOT NULL,
    PRIMARY KEY (game, day, rules_version, players, has_bots)
) STRICT;
UPDATE checkpoints SET place = 0 WHERE name = 'statistics';

-- For the export index: the most milliseconds by which a match ended before one with an earlier place.
ALTER TABLE checkpoints ADD COLUMN lateness INTEGER NOT NULL DEFAULT 0;
UPDATE checkpoints SET lateness = (
    SELECT COALESCE(max(latest - finished_at), 0) FROM (
        SELECT finished_at, max(finished_at) OVER (ORDER BY place) AS latest
        FROM export_index WHERE player = ''
    ) AS times
) WHERE name = 'export_index';

-- Each is made again, by the new search for mistakes, when it is next asked for.
DELETE FROM reviews;
