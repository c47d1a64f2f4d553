-- Times are milliseconds since 1970, and flags are 0 or 1. The tables of the first migration keep
-- their columns, unique keys and meaning, so that a node which knows only those can go on serving.

INSERT INTO counters (name, value) VALUES
    ('epoch', 0), -- random, and drawn anew by the first node on each copy or backup
    ('stamp', 0), -- the last stamp given, on SQLite
    ('trials', 0); -- raised to see whether the database takes writes

-- Which write last changed the match: a number that rises with each transaction.
ALTER TABLE progress ADD COLUMN stamp INTEGER NOT NULL DEFAULT 0;

-- With the flags in it, no listing passes over matches that its caller may not see.
DROP INDEX members_by_player;
CREATE INDEX members_by_player ON members (player, status, game, is_public, is_seated, match_id);

-- The match's creator, while the player has not answered the invitation.
ALTER TABLE members ADD COLUMN invited_by TEXT;
CREATE INDEX invitations ON members (player, invited_by) WHERE invited_by IS NOT NULL;

-- Due work.

INSERT INTO counters (name, value)
VALUES ('outage', 0); -- the last time at which a node could not take moves

-- Costly work that a node has claimed. Only nodes that share a database need it.
CREATE TABLE leases (
    work TEXT NOT NULL PRIMARY KEY,
    holder TEXT NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Followers of the finishing order. That of the statistics keeps its place in `counters`.

CREATE TABLE bookmarks (
    name TEXT NOT NULL PRIMARY KEY,
    generation INTEGER NOT NULL, -- which of its rows count, since a recount writes beside the old ones
    place INTEGER NOT NULL,
    revision INTEGER NOT NULL -- rises with every change
) STRICT, WITHOUT ROWID;

CREATE TABLE player_ratings (
    generation INTEGER NOT NULL,
    player TEXT NOT NULL,
    game TEXT NOT NULL,
    rating REAL NOT NULL,
    mu REAL NOT NULL,
    sigma REAL NOT NULL,
    matches INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    PRIMARY KEY (generation, player, game)
) STRICT, WITHOUT ROWID;
CREATE INDEX player_ratings_by_rank ON player_ratings (generation, game, rating DESC, player);

-- Generation 0 is taken over from `ratings`, and is served until the first recount is done.
INSERT INTO player_ratings SELECT 0, player, game, rating, mu, sigma, matches, wins FROM ratings;
INSERT INTO bookmarks SELECT 'ratings', 0, value, 0 FROM counters WHERE name = 'counted';
INSERT INTO bookmarks VALUES ('ratings draft', 1, 0, 0);
