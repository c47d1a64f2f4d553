-- Times are milliseconds since 1970, and flags are 0 or 1. A line that starts with "-- Step:" is
-- logged as progress. Every table that background work starts from has a column renamed or is
-- replaced, so that a node of an earlier release fails before it writes.

-- A forgotten node holds `events` before it needs any other table, so waiting for that first avoids
-- a deadlock. The others are copied below, and must not change between the copy and their drop.
LOCK TABLE events, counters, bookmarks, ledger IN ACCESS EXCLUSIVE MODE;

-- Step: the log of commits

-- The end of the log, in one row. A commit locks it last, which puts all commits into one order.
CREATE TABLE head (
    position BIGINT NOT NULL,
    tag BIGINT NOT NULL,
    previous_tag BIGINT NOT NULL,
    last_place BIGINT NOT NULL, -- in the finishing order
    last_account_change BIGINT NOT NULL, -- a position
    outage BIGINT NOT NULL, -- the last time at which a node could not take moves
    outage_position BIGINT NOT NULL,
    -- The newest match from before this migration. Only up to it can a move's retry key be in
    -- `retry_keys` or `move_keys`.
    last_old_match TEXT COLLATE "C"
);
INSERT INTO head VALUES (
    0, (random() * 4e18)::BIGINT, 0,
    (SELECT value FROM counters WHERE name = 'finishes'), 0,
    (SELECT value FROM counters WHERE name = 'outage'), 0,
    (SELECT max(match_id) FROM secrets)
);

CREATE TABLE commits (
    position BIGINT NOT NULL PRIMARY KEY,
    tag BIGINT NOT NULL UNIQUE, -- chosen before the commit, so that its other rows can name it
    touched BYTEA NOT NULL -- a list in the Postcard format, as commits.rs defines it
);
INSERT INTO commits SELECT position, tag, decode('00', 'hex') FROM head;

-- The commit that last changed the match. An old value names no commit, and so counts as long ago.
ALTER TABLE progress RENAME COLUMN stamp TO tag;

-- A player's part in a match has ended, or a match that is over has changed once more.
DROP TABLE departures;
CREATE TABLE departures (
    player TEXT COLLATE "C" NOT NULL,
    match_id TEXT COLLATE "C" NOT NULL,
    position BIGINT NOT NULL,
    PRIMARY KEY (player, match_id)
);
CREATE INDEX departures_by_position ON departures (player, position, match_id);

-- The last step of a transaction, as one call, so that no round trip is made while `head` is
-- locked. Lists are texts split by commas.
CREATE FUNCTION record_commit(
    new_tag BIGINT, touched BYTEA, changes_account BIGINT, new_outage BIGINT,
    departed_players TEXT, departed_matches TEXT, finished_matches TEXT, finished_games TEXT
) RETURNS head LANGUAGE plpgsql AS $$
DECLARE
    finished TEXT[] := string_to_array(finished_matches, ',');
    latest head;
BEGIN
    UPDATE head SET position = position + 1, previous_tag = tag, tag = new_tag,
        last_place = last_place + cardinality(finished),
        last_account_change = CASE changes_account WHEN 1 THEN position + 1 ELSE last_account_change END,
        outage = CASE WHEN new_outage NOT BETWEEN outage - 10000 AND outage THEN new_outage ELSE outage END,
        outage_position = CASE WHEN new_outage IS NULL THEN outage_position ELSE position + 1 END
    RETURNING * INTO STRICT latest;
    INSERT INTO commits VALUES (latest.position, new_tag, touched);
    IF departed_players <> '' THEN
        INSERT INTO departures
        SELECT *, latest.position
        FROM unnest(string_to_array(departed_players, ','), string_to_array(departed_matches, ','))
        ON CONFLICT (player, match_id) DO UPDATE SET position = excluded.position;
    END IF;
    IF finished_matches <> '' THEN
        INSERT INTO finishes (place, match_id, game)
        SELECT latest.last_place - cardinality(finished) + number, match_id, game
        FROM unnest(finished, string_to_array(finished_games, ','))
            WITH ORDINALITY AS new (match_id, game, number);
    END IF;
    RETURN latest;
END $$;

-- Step: retry keys of moves

-- On the first event of a move or a turn: hashes of its player and key, and of its request.
ALTER TABLE events ADD COLUMN retry_key BIGINT;
ALTER TABLE events ADD COLUMN retry_fingerprint BIGINT;
CREATE UNIQUE INDEX events_by_retry_key ON events (match_id, retry_key) WHERE retry_key IS NOT NULL;

-- Step: the audit log

ALTER TABLE events ADD COLUMN token BYTEA; -- the id of the token that made the event

CREATE TABLE audit_log (
    at BIGINT NOT NULL,
    number BIGINT NOT NULL, -- orders the entries of one millisecond
    action TEXT COLLATE "C" NOT NULL,
    actor TEXT COLLATE "C" NOT NULL,
    match_id TEXT COLLATE "C",
    player TEXT COLLATE "C",
    token TEXT COLLATE "C",
    reason TEXT,
    PRIMARY KEY (at, number)
);
CREATE INDEX audit_log_by_match ON audit_log (match_id, at, number) WHERE match_id IS NOT NULL;
CREATE INDEX audit_log_by_player ON audit_log (player, at, number) WHERE player IS NOT NULL;
CREATE INDEX audit_log_of_server ON audit_log (at, number) WHERE action IN ('outage', 'restored');
CREATE FUNCTION refuse_to_change_audit_log() RETURNS trigger LANGUAGE plpgsql
AS $$ BEGIN RAISE EXCEPTION 'the audit log is immutable'; END $$;
CREATE TRIGGER audit_log_is_immutable BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_log
FOR EACH STATEMENT EXECUTE FUNCTION refuse_to_change_audit_log();

-- Step: players and tokens

DROP VIEW bearers;
DROP FUNCTION stamp_player CASCADE;

ALTER TABLE tokens ADD COLUMN made_by TEXT COLLATE "C"; -- the id of the token that asked for it
ALTER TABLE tokens RENAME COLUMN issued_after TO ordinal; -- rises with each token of a player
INSERT INTO tokens (player, id, name, scope, hash, ordinal)
SELECT id, id, 'first', 'full', token_hash, -1 FROM players WHERE token_hash IS NOT NULL;

ALTER TABLE players DROP COLUMN token_hash,
    ADD COLUMN is_suspended BIGINT NOT NULL DEFAULT 0,
    ADD COLUMN withdraw_at BIGINT; -- set until they are out of everything, if suspended or erased
UPDATE players SET is_suspended = standings.is_suspended, withdraw_at = standings.withdraw_at
FROM standings WHERE player = id;
DROP TABLE standings;
DELETE FROM retry_keys WHERE owner IN (SELECT id FROM players WHERE name IS NULL);
CREATE INDEX withdrawals ON players (withdraw_at, id) WHERE withdraw_at IS NOT NULL;

-- Step: apps

CREATE TABLE apps (
    id TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    name TEXT NOT NULL,
    token_id TEXT COLLATE "C" NOT NULL,
    hash BYTEA NOT NULL UNIQUE,
    salt BYTEA NOT NULL,
    is_disabled BIGINT NOT NULL DEFAULT 0,
    users BIGINT NOT NULL DEFAULT 0 -- how many it has made
);

ALTER TABLE players ADD COLUMN app TEXT COLLATE "C";
ALTER TABLE players ADD COLUMN app_user TEXT COLLATE "C"; -- the app's own id for them, until they are erased
CREATE UNIQUE INDEX players_by_app ON players (app, app_user) WHERE app IS NOT NULL;
ALTER TABLE tokens ADD COLUMN expires_at BIGINT;

CREATE TABLE labels (
    match_id TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    label TEXT COLLATE "C" NOT NULL,
    player TEXT COLLATE "C" NOT NULL, -- who set it
    app TEXT COLLATE "C"
);
CREATE INDEX labels_by_player ON labels (player, label, match_id);
CREATE INDEX labels_by_app ON labels (app, label, match_id) WHERE app IS NOT NULL;

CREATE TABLE webhooks (
    id TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    app TEXT COLLATE "C" NOT NULL,
    url TEXT NOT NULL,
    types TEXT NOT NULL, -- a JSON list
    secret BYTEA NOT NULL,
    cursor TEXT NOT NULL, -- before the oldest item that has not been delivered
    is_active BIGINT NOT NULL DEFAULT 1,
    revision BIGINT NOT NULL DEFAULT 0, -- rises with each of the app's changes
    old_secret BYTEA,
    old_secret_until BIGINT,
    failing_since BIGINT,
    not_before BIGINT NOT NULL DEFAULT 0, -- from the receiver's Retry-After
    last_failure TEXT -- JSON
);
CREATE INDEX webhooks_by_app ON webhooks (app, id);

-- Step: listings

DROP FUNCTION follow_table CASCADE;
DROP INDEX public_listings_by_creator;
ALTER TABLE listings ADD COLUMN creator TEXT COLLATE "C";
UPDATE listings SET creator = substr(outline, strpos(outline, '"creator":"') + 11, 32);
CREATE INDEX public_listings_by_creator ON listings (creator, game, status, match_id) WHERE is_public = 1;

-- Step: ratings and seeks

-- Ratings are counted anew by another method, so a recount that was under way starts again. The row
-- `rating_method` holds the first generation of that method. With nothing counted, it is the live one.
UPDATE bookmarks SET generation = generation + 1, place = 0 WHERE name = 'ratings draft';
INSERT INTO bookmarks
SELECT 'rating_method', CASE WHEN live.place = 0 THEN live.generation ELSE draft.generation END, 0, 0
FROM bookmarks AS live, bookmarks AS draft WHERE live.name = 'ratings' AND draft.name = 'ratings draft';

-- When a match that its player had joined last failed to start.
ALTER TABLE seeks ADD COLUMN let_down_at BIGINT;
CREATE INDEX matched_seeks ON seeks (pool) WHERE status = 'matched' AND is_live = 1;

-- Step: checkpoints and due work

-- How far each projection has come in the finishing order.
CREATE TABLE checkpoints (
    name TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    generation BIGINT NOT NULL, -- which ratings count, since a recount writes beside the old ones
    place BIGINT NOT NULL,
    revision BIGINT NOT NULL -- rises with every change
);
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
    game TEXT COLLATE "C" NOT NULL,
    day TEXT COLLATE "C" NOT NULL, -- a date in UTC, or 'all'
    rules_version BIGINT NOT NULL,
    players BIGINT NOT NULL,
    has_bots BIGINT NOT NULL,
    totals TEXT NOT NULL,
    PRIMARY KEY (game, day, rules_version, players, has_bots)
);
UPDATE checkpoints SET place = 0 WHERE name = 'statistics';

-- For the export index: the most milliseconds by which a match ended before one with an earlier place.
ALTER TABLE checkpoints ADD COLUMN lateness BIGINT NOT NULL DEFAULT 0;
UPDATE checkpoints SET lateness = (
    SELECT COALESCE(max(latest - finished_at), 0) FROM (
        SELECT finished_at, max(finished_at) OVER (ORDER BY place) AS latest
        FROM export_index WHERE player = ''
    ) AS times
) WHERE name = 'export_index';

-- Each is made again, by the new search for mistakes, when it is next asked for.
DELETE FROM reviews;
