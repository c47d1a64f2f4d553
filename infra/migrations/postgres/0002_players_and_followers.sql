-- Times are milliseconds since 1970, and flags are 0 or 1. The tables of the first migration keep
-- their columns, unique keys and meaning, so that a node which knows only those can go on serving.

-- Running nodes hold this table before they need any other, so waiting for it first avoids a deadlock.
LOCK TABLE events IN EXCLUSIVE MODE;

INSERT INTO counters (name, value) VALUES
    ('epoch', 0), -- random, and drawn anew by the first node on each copy or backup
    ('stamp', 0), -- the last stamp given, on SQLite
    ('trials', 0); -- raised to see whether the database takes writes

-- Which write last changed the match: the id of its transaction.
ALTER TABLE progress ADD COLUMN stamp BIGINT NOT NULL DEFAULT 0;

-- With the flags in it, no listing passes over matches that its caller may not see.
DROP INDEX members_by_player;
CREATE INDEX members_by_player ON members (player, status, game, is_public, is_seated, match_id);

-- The match's creator, while the player has not answered the invitation.
ALTER TABLE members ADD COLUMN invited_by TEXT COLLATE "C";
CREATE INDEX invitations ON members (player, invited_by) WHERE invited_by IS NOT NULL;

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
