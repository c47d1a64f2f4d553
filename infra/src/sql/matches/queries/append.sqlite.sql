-- Writes a batch of appends. It is one script, prepared once, because a trip to SQLite's thread costs
-- more than a statement. Each parameter is a JSON list of rows, as batch.rs binds them.
--
-- `WHERE TRUE` tells SQLite that the ON after it belongs to no join.
BEGIN IMMEDIATE;

-- The primary keys refuse a key that is taken, and NOT NULL one that the other table has.
INSERT INTO retry_keys (owner, name, fingerprint, match_id, seq, seat)
SELECT value ->> 'owner', value ->> 'name', CASE
    WHEN NOT EXISTS (SELECT 1 FROM move_keys WHERE digest = unhex(value ->> 'digest'))
    THEN unhex(value ->> 'fingerprint')
END, value ->> 'match_id', value ->> 'seq', value ->> 'seat'
FROM jsonb_each($7);

INSERT INTO move_keys (digest, fingerprint, seq, seat)
SELECT unhex(value ->> 'digest'), CASE
    WHEN NOT EXISTS (SELECT 1 FROM retry_keys WHERE owner = value ->> 'owner' AND name = value ->> 'name')
    THEN unhex(value ->> 'fingerprint')
END, value ->> 'seq', value ->> 'seat'
FROM jsonb_each($8);

-- The primary key refuses an event whose place is taken. NOT NULL on the hash refuses one that does
-- not follow the event that its node has seen, or whose token may not act.
INSERT INTO events (match_id, seq, at, data, hash)
SELECT value ->> 'match_id', value ->> 'seq', value ->> 'at', value ->> 'data', CASE
    WHEN (value ->> 'previous' IS NULL OR unhex(value ->> 'previous') = (
            SELECT hash FROM events
            WHERE match_id = new.value ->> 'match_id' AND seq = (new.value ->> 'seq') - 1
        ))
        AND (value ->> 'token' IS NULL OR
            (SELECT TRUE FROM bearers WHERE hash = unhex(new.value ->> 'token')
                AND scope <> 'read' AND is_suspended = 0))
    THEN unhex(value ->> 'hash')
END
FROM jsonb_each($9) AS new;

INSERT INTO events (match_id, seq, at, data, hash)
SELECT value ->> 'match_id', value ->> 'seq', value ->> 'at', value ->> 'data', unhex(value ->> 'hash')
FROM jsonb_each($1);

INSERT INTO secrets (match_id, secret)
SELECT value ->> 'match_id', unhex(value ->> 'secret') FROM jsonb_each($2);

UPDATE counters SET value = value + 1 WHERE name = 'stamp';

INSERT INTO progress (match_id, seq, to_move, updated_at, due_at, stamp)
SELECT value ->> 'match_id', value ->> 'seq', value ->> 'to_move', value ->> 'updated_at',
    value ->> 'due_at', (SELECT counters.value FROM counters WHERE name = 'stamp')
FROM jsonb_each($10) WHERE TRUE
ON CONFLICT (match_id) DO UPDATE SET seq = excluded.seq, to_move = excluded.to_move,
    updated_at = excluded.updated_at, due_at = excluded.due_at, stamp = excluded.stamp;

INSERT INTO listings (match_id, game, status, is_public, bots_for, outline)
SELECT value ->> 'match_id', value ->> 'game', value ->> 'status', value ->> 'is_public',
    value ->> 'bots_for', value ->> 'outline'
FROM jsonb_each($3) WHERE TRUE
ON CONFLICT (match_id) DO UPDATE
    SET status = excluded.status, bots_for = excluded.bots_for, outline = excluded.outline;

DELETE FROM members WHERE match_id IN (SELECT value ->> 'match_id' FROM jsonb_each($3));

INSERT INTO members (match_id, player, game, status, is_public, is_seated, plays, invited_by)
SELECT value ->> 'match_id', value ->> 'player', value ->> 'game', value ->> 'status',
    value ->> 'is_public', value ->> 'is_seated', value ->> 'plays', value ->> 'invited_by'
FROM jsonb_each($4);

INSERT INTO departures (player, match_id, stamp)
SELECT value ->> 'player', value ->> 'match_id',
    (SELECT counters.value FROM counters WHERE name = 'stamp')
FROM jsonb_each($5) WHERE TRUE
ON CONFLICT (player, match_id) DO UPDATE SET stamp = excluded.stamp;

UPDATE counters SET value = value + json_array_length($6)
WHERE name = 'finishes' AND json_array_length($6) > 0;

INSERT INTO finishes (place, match_id, game)
SELECT (SELECT counters.value FROM counters WHERE name = 'finishes') - (value ->> 'followed_by'),
    value ->> 'match_id', value ->> 'game'
FROM jsonb_each($6);

SELECT value AS players_revision FROM counters WHERE name = 'players';

COMMIT;
