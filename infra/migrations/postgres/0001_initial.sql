-- Primary data. Times are milliseconds since 1970, and flags are 0 or 1.

CREATE TABLE events (
    match_id TEXT COLLATE "C" NOT NULL,
    seq BIGINT NOT NULL,
    at BIGINT NOT NULL,
    data TEXT NOT NULL, -- the canonical JSON that was hashed
    hash BYTEA NOT NULL,
    PRIMARY KEY (match_id, seq)
);

CREATE FUNCTION refuse_to_change_events() RETURNS trigger LANGUAGE plpgsql
AS $$ BEGIN RAISE EXCEPTION 'events are immutable'; END $$;
CREATE TRIGGER events_are_immutable BEFORE UPDATE OR DELETE OR TRUNCATE ON events
FOR EACH STATEMENT EXECUTE FUNCTION refuse_to_change_events();

CREATE TABLE secrets (
    match_id TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    secret BYTEA NOT NULL
);

CREATE TABLE players (
    id TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    name TEXT, -- both NULL once erased
    token_hash BYTEA UNIQUE
);

CREATE TABLE signing_keys (
    number BIGINT NOT NULL PRIMARY KEY,
    seed BYTEA NOT NULL
);

CREATE TABLE retry_keys (
    owner TEXT COLLATE "C" NOT NULL, -- a player's id, or 'operator'
    name TEXT COLLATE "C" NOT NULL,
    fingerprint BYTEA NOT NULL,
    match_id TEXT COLLATE "C" NOT NULL,
    seq BIGINT NOT NULL,
    seat BIGINT,
    PRIMARY KEY (owner, name)
);

-- The finishing order of public matches.
CREATE TABLE finishes (
    place BIGINT NOT NULL PRIMARY KEY,
    match_id TEXT COLLATE "C" NOT NULL UNIQUE,
    game TEXT COLLATE "C" NOT NULL
);
CREATE INDEX finishes_by_game ON finishes (game, place);

-- Not sequences: a locked row hands its numbers out in the order of commits.
CREATE TABLE counters (
    name TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    value BIGINT NOT NULL
);
INSERT INTO counters (name, value) VALUES
    ('finishes', 0), -- the last place given
    ('players', 0), -- changes to players, by which nodes know that their caches are old
    ('counted', 0), -- the last place in the statistics and ratings
    ('counts', 0); -- changes to those

-- Projections, which `kharman rebuild` recreates.

CREATE TABLE listings (
    match_id TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    game TEXT COLLATE "C" NOT NULL,
    status TEXT COLLATE "C" NOT NULL,
    is_public BIGINT NOT NULL,
    bots_for TEXT COLLATE "C", -- the creator, while the match has bots and is not over
    outline TEXT NOT NULL
);
CREATE INDEX public_listings ON listings (game, status, match_id) WHERE is_public = 1;
CREATE INDEX bot_listings ON listings (bots_for) WHERE bots_for IS NOT NULL;

CREATE TABLE members (
    match_id TEXT COLLATE "C" NOT NULL,
    player TEXT COLLATE "C" NOT NULL,
    game TEXT COLLATE "C" NOT NULL,
    status TEXT COLLATE "C" NOT NULL,
    is_public BIGINT NOT NULL,
    is_seated BIGINT NOT NULL,
    plays BIGINT NOT NULL, -- one bit for each seat
    PRIMARY KEY (match_id, player)
);
CREATE INDEX members_by_player ON members (player, game, status, match_id);

-- Apart from listings because every move rewrites it.
CREATE TABLE progress (
    match_id TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    seq BIGINT NOT NULL,
    to_move BIGINT NOT NULL, -- one bit for each seat
    updated_at BIGINT NOT NULL,
    due_at BIGINT
);
CREATE INDEX progress_by_due ON progress (due_at, match_id) WHERE due_at IS NOT NULL;

CREATE TABLE figures (
    game TEXT COLLATE "C" NOT NULL,
    rules_version BIGINT NOT NULL,
    players BIGINT NOT NULL,
    has_bots BIGINT NOT NULL,
    totals TEXT NOT NULL,
    PRIMARY KEY (game, rules_version, players, has_bots)
);

CREATE TABLE ratings (
    player TEXT COLLATE "C" NOT NULL,
    game TEXT COLLATE "C" NOT NULL,
    rating DOUBLE PRECISION NOT NULL,
    mu DOUBLE PRECISION NOT NULL,
    sigma DOUBLE PRECISION NOT NULL,
    matches BIGINT NOT NULL,
    wins BIGINT NOT NULL,
    PRIMARY KEY (player, game)
);
CREATE INDEX leaderboards ON ratings (game, rating DESC, player);
