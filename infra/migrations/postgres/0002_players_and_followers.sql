-- Times are milliseconds since 1970, and flags are 0 or 1. The tables of the first migration keep
-- their columns, unique keys and meaning, so that a node which knows only those can go on serving.

-- Tells this database from its copies and backups, each of which draws a new number.
INSERT INTO counters (name, value)
VALUES ('epoch', (random() * 2 ^ 52)::BIGINT);

-- Due work.

INSERT INTO counters (name, value)
VALUES ('outage', 0); -- the last time at which a node could not take moves

-- Costly work that a node has claimed. Only nodes that share a database need it.
CREATE TABLE leases (
    work TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    holder TEXT COLLATE "C" NOT NULL,
    expires_at BIGINT NOT NULL
);

-- Followers of the finishing order. That of the statistics keeps its place in `counters`.

CREATE TABLE bookmarks (
    name TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    generation BIGINT NOT NULL, -- which of its rows count, since a recount writes beside the old ones
    place BIGINT NOT NULL,
    revision BIGINT NOT NULL -- rises with every change
);

CREATE TABLE player_ratings (
    generation BIGINT NOT NULL,
    player TEXT COLLATE "C" NOT NULL,
    game TEXT COLLATE "C" NOT NULL,
    rating DOUBLE PRECISION NOT NULL,
    mu DOUBLE PRECISION NOT NULL,
    sigma DOUBLE PRECISION NOT NULL,
    matches BIGINT NOT NULL,
    wins BIGINT NOT NULL,
    PRIMARY KEY (generation, player, game)
);
CREATE INDEX player_ratings_by_rank ON player_ratings (generation, game, rating DESC, player);

-- Generation 0 is taken over from `ratings`, and is served until the first recount is done.
-- Waits for a count that is being saved, and holds off the next.
SELECT FROM counters WHERE name = 'counts' FOR UPDATE;
INSERT INTO player_ratings SELECT 0, player, game, rating, mu, sigma, matches, wins FROM ratings;
INSERT INTO bookmarks SELECT 'ratings', 0, value, 0 FROM counters WHERE name = 'counted';
INSERT INTO bookmarks VALUES ('ratings draft', 1, 0, 0);
