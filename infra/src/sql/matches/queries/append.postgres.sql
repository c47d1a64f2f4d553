-- Writes a batch of appends in one statement, and so in one round trip: a node that stalls holds no
-- lock. Each parameter is a JSON list of rows or a column of them, as batch.rs binds them.
--
-- The clauses of a WITH have no order of their own, so each counts the one before it. That gives
-- every node one order of locks: retry keys, first events, then what only the winner of a first
-- event touches, and last the finishing counter.
--
-- The primary key refuses a retry key that is taken, and NOT NULL one that `move_keys` has.
WITH claimed AS (
    INSERT INTO retry_keys (owner, name, fingerprint, match_id, seq, seat)
    SELECT owner, name,
        CASE WHEN (SELECT TRUE FROM move_keys WHERE digest = new.digest) IS NULL THEN fingerprint END,
        match_id, seq, seat
    FROM unnest($7, $8, $9, $10, $11, $12, $13)
        AS new (owner, name, digest, fingerprint, match_id, seq, seat)
    RETURNING 1
),
-- The primary key refuses an event whose place is taken. NOT NULL on the hash refuses one that does
-- not follow the event that its node has seen, or whose token may not act.
first_events AS (
    INSERT INTO events (match_id, seq, at, data, hash)
    SELECT match_id, seq, at, data, CASE
        WHEN (previous IS NULL OR previous =
                (SELECT hash FROM events WHERE match_id = new.match_id AND seq = new.seq - 1))
            AND (token IS NULL OR
                (SELECT TRUE FROM bearers WHERE hash = new.token AND scope <> 'read' AND is_suspended = 0))
        THEN hash
    END
    FROM unnest($14, $15, $16, $17, $18, $19, $20) AS new (match_id, seq, at, data, hash, previous, token)
    WHERE (SELECT count(*) FROM claimed) >= 0
    RETURNING 1
),
later_events AS (
    INSERT INTO events (match_id, seq, at, data, hash)
    SELECT match_id, seq, at, data, decode(hash, 'hex')
    FROM json_to_recordset($1::JSON) AS new (match_id TEXT, seq BIGINT, at BIGINT, data TEXT, hash TEXT)
    WHERE (SELECT count(*) FROM first_events) >= 0
    RETURNING 1
),
new_secrets AS (
    INSERT INTO secrets (match_id, secret)
    SELECT match_id, decode(secret, 'hex')
    FROM json_to_recordset($2::JSON) AS new (match_id TEXT, secret TEXT)
    WHERE (SELECT count(*) FROM later_events) >= 0
    RETURNING 1
),
progressed AS (
    INSERT INTO progress (match_id, seq, to_move, updated_at, due_at, stamp)
    SELECT match_id, seq, to_move, updated_at, due_at, (SELECT pg_current_xact_id()::TEXT::BIGINT)
    FROM unnest($21, $22, $23, $24, $25) AS new (match_id, seq, to_move, updated_at, due_at)
    WHERE (SELECT count(*) FROM new_secrets) >= 0
    ON CONFLICT (match_id) DO UPDATE SET seq = excluded.seq, to_move = excluded.to_move,
        updated_at = excluded.updated_at, due_at = excluded.due_at, stamp = excluded.stamp
    RETURNING 1
),
listed AS (
    INSERT INTO listings (match_id, game, status, is_public, bots_for, outline)
    SELECT match_id, game, status, is_public, bots_for, outline
    FROM json_to_recordset($3::JSON)
        AS new (match_id TEXT, game TEXT, status TEXT, is_public BIGINT, bots_for TEXT, outline TEXT)
    WHERE (SELECT count(*) FROM progressed) >= 0
    ON CONFLICT (match_id) DO UPDATE
        SET status = excluded.status, bots_for = excluded.bots_for, outline = excluded.outline
    RETURNING match_id
),
present AS (
    INSERT INTO members (match_id, player, game, status, is_public, is_seated, plays, invited_by)
    SELECT match_id, player, game, status, is_public, is_seated, plays, invited_by
    FROM json_to_recordset($4::JSON) AS new (
        match_id TEXT, player TEXT, game TEXT, status TEXT, is_public BIGINT, is_seated BIGINT,
        plays BIGINT, invited_by TEXT
    )
    WHERE (SELECT count(*) FROM listed) >= 0
    ON CONFLICT (match_id, player) DO UPDATE SET status = excluded.status,
        is_seated = excluded.is_seated, plays = excluded.plays, invited_by = excluded.invited_by
    RETURNING match_id, player
),
absent AS (
    DELETE FROM members
    WHERE match_id = ANY (ARRAY(SELECT match_id FROM listed))
        AND (match_id, player) NOT IN (SELECT match_id, player FROM present)
        AND (SELECT count(*) FROM present) > 0
    RETURNING 1
),
departed AS (
    INSERT INTO departures (player, match_id, stamp)
    SELECT player, match_id, (SELECT pg_current_xact_id()::TEXT::BIGINT)
    FROM json_to_recordset($5::JSON) AS new (player TEXT, match_id TEXT)
    WHERE (SELECT count(*) FROM absent) >= 0
    ON CONFLICT (player, match_id) DO UPDATE SET stamp = excluded.stamp
    RETURNING 1
),
-- This row stays locked until the commit, so places become visible in order.
counter AS (
    UPDATE counters SET value = value + json_array_length($6::JSON)
    WHERE name = 'finishes' AND json_array_length($6::JSON) > 0
        AND (SELECT count(*) FROM departed) >= 0
    RETURNING value AS last_place
),
finished AS (
    INSERT INTO finishes (place, match_id, game)
    SELECT last_place - followed_by, match_id, game
    FROM counter, json_to_recordset($6::JSON) AS new (match_id TEXT, game TEXT, followed_by BIGINT)
    RETURNING 1
)
SELECT value AS players_revision, (SELECT count(*) FROM departed) AS departed,
    (SELECT count(*) FROM finished) AS finished
FROM counters WHERE name = 'players'
