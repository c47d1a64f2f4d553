-- Primary data. Times are milliseconds since 1970, and flags are 0 or 1.

CREATE TABLE events (
    match_id TEXT NOT NULL,
    seq INTEGER NOT NULL,
    at INTEGER NOT NULL,
    data TEXT NOT NULL, -- the canonical JSON that was hashed
    hash BLOB NOT NULL,
    PRIMARY KEY (match_id, seq)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER events_are_never_updated BEFORE UPDATE ON events
BEGIN SELECT RAISE(ABORT, 'events are immutable'); END;
CREATE TRIGGER events_are_never_deleted BEFORE DELETE ON events
BEGIN SELECT RAISE(ABORT, 'events are immutable'); END;

CREATE TABLE secrets (
    match_id TEXT NOT NULL PRIMARY KEY,
    secret BLOB NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE players (
    id TEXT NOT NULL PRIMARY KEY,
    name TEXT, -- both NULL once erased
    token_hash BLOB UNIQUE
) STRICT, WITHOUT ROWID;

CREATE TABLE signing_keys (
    number INTEGER NOT NULL PRIMARY KEY,
    seed BLOB NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE retry_keys (
    owner TEXT NOT NULL, -- a player's id, or 'operator'
    name TEXT NOT NULL,
    fingerprint BLOB NOT NULL,
    match_id TEXT NOT NULL,
    seq INTEGER NOT NULL,
    seat INTEGER,
    PRIMARY KEY (owner, name)
) STRICT, WITHOUT ROWID;

-- The finishing order of public matches.
CREATE TABLE finishes (
    place INTEGER NOT NULL PRIMARY KEY,
    match_id TEXT NOT NULL UNIQUE,
    game TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX finishes_by_game ON finishes (game, place);

-- Not sequences: a locked row hands its numbers out in the order of commits.
CREATE TABLE counters (
    name TEXT NOT NULL PRIMARY KEY,
    value INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO counters (name, value) VALUES
    ('finishes', 0), -- the last place given
    ('players', 0), -- changes to players, by which nodes know that their caches are old
    ('counted', 0), -- the last place in the statistics and ratings
    ('counts', 0); -- changes to those

-- Projections, which `kharman rebuild` recreates.

CREATE TABLE listings (
    match_id TEXT NOT NULL PRIMARY KEY,
    game TEXT NOT NULL,
    status TEXT NOT NULL,
    is_public INTEGER NOT NULL,
    bots_for TEXT, -- the creator, while the match has bots and is not over
    outline TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX public_listings ON listings (game, status, match_id) WHERE is_public = 1;
CREATE INDEX bot_listings ON listings (bots_for) WHERE bots_for IS NOT NULL;

CREATE TABLE members (
    match_id TEXT NOT NULL,
    player TEXT NOT NULL,
    game TEXT NOT NULL,
    status TEXT NOT NULL,
    is_public INTEGER NOT NULL,
    is_seated INTEGER NOT NULL,
    plays INTEGER NOT NULL, -- one bit for each seat
    PRIMARY KEY (match_id, player)
) STRICT, WITHOUT ROWID;
CREATE INDEX members_by_player ON members (player, game, status, match_id);

-- Apart from listings because every move rewrites it.
CREATE TABLE progress (
    match_id TEXT NOT NULL PRIMARY KEY,
    seq INTEGER NOT NULL,
    to_move INTEGER NOT NULL, -- one bit for each seat
    updated_at INTEGER NOT NULL,
    due_at INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX progress_by_due ON progress (due_at, match_id) WHERE due_at IS NOT NULL;

CREATE TABLE figures (
    game TEXT NOT NULL,
    rules_version INTEGER NOT NULL,
    players INTEGER NOT NULL,
    has_bots INTEGER NOT NULL,
    totals TEXT NOT NULL,
    PRIMARY KEY (game, rules_version, players, has_bots)
) STRICT;

CREATE TABLE ratings (
    player TEXT NOT NULL,
    game TEXT NOT NULL,
    rating REAL NOT NULL,
    mu REAL NOT NULL,
    sigma REAL NOT NULL,
    matches INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    PRIMARY KEY (player, game)
) STRICT, WITHOUT ROWID;
CREATE INDEX leaderboards ON ratings (game, rating DESC, player);
