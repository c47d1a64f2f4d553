-- Writes the rows of a batch in one statement, and so in one round trip: a node that stalls holds
-- no lock. $1 is the commit's tag, and from $9 on each parameter is a column, as rows.rs binds it.
--
-- The clauses of a WITH have no order of their own, so each counts the one before it. Every node
-- thus locks in one order: retry keys, events, and then what only the winner of an event touches.
--
-- A retry is no error, and PostgreSQL would log one. So if a retry key is taken, or is twice in
-- the batch, `fresh` has no row and nothing is written.
WITH fresh AS (
    SELECT WHERE NOT EXISTS (
        SELECT FROM unnest($9, $10) AS new (owner, name) GROUP BY owner, name
        HAVING count(*) > 1 OR (SELECT seq FROM retry_keys
            WHERE owner = new.owner AND name = new.name) IS NOT NULL
    ) AND NOT EXISTS (
        SELECT FROM unnest($15, $20) AS new (match_id, retry_key)
        WHERE (SELECT seq FROM events
            WHERE match_id = new.match_id AND retry_key = new.retry_key) IS NOT NULL
    )
),
claimed AS (
    INSERT INTO retry_keys (owner, name, fingerprint, match_id, seq, seat)
    SELECT * FROM unnest($9, $10, $11, $12, $13, $14) WHERE EXISTS (TABLE fresh) ORDER BY 1, 2
    RETURNING 1
),
-- Unique indexes refuse an event whose place or retry key is taken. NOT NULL on the hash refuses
-- one that does not follow the event that its node has seen, or whose token may no longer act.
appended AS (
    INSERT INTO events (match_id, seq, at, data, hash, retry_key, retry_fingerprint, token)
    SELECT match_id, seq, at, data, CASE
        WHEN (previous IS NULL OR previous =
                (SELECT hash FROM events WHERE match_id = new.match_id AND seq = new.seq - 1))
            AND (token IS NULL OR 0 = (SELECT is_suspended FROM players
                WHERE id = new.player AND (EXISTS (SELECT FROM tokens WHERE hash = new.token)
                    OR (app_user IS NOT NULL AND new.token =
                        (SELECT hash FROM apps WHERE id = app AND is_disabled = 0)))))
        THEN hash
    END, retry_key, retry_fingerprint, maker
    FROM unnest($15, $16, $17, $18, $19, $20, $21, $22, $23, $24, $25)
        AS new (match_id, seq, at, data, hash, retry_key, retry_fingerprint, maker, previous, token,
            player)
    WHERE (SELECT count(*) FROM claimed) >= 0 AND EXISTS (TABLE fresh)
    RETURNING 1
),
new_secrets AS (
    INSERT INTO secrets (match_id, secret)
    SELECT * FROM unnest($26, $27) WHERE (SELECT count(*) FROM appended) >= 0 AND EXISTS (TABLE fresh)
    RETURNING 1
),
progressed AS (
    INSERT INTO progress (match_id, seq, to_move, updated_at, due, tag)
    SELECT *, $1 FROM unnest($28, $29, $30, $31, $32) WHERE (SELECT count(*) FROM new_secrets) >= 0 AND EXISTS (TABLE fresh)
    ON CONFLICT (match_id) DO UPDATE SET seq = excluded.seq, to_move = excluded.to_move,
        updated_at = excluded.updated_at, due = excluded.due, tag = excluded.tag
    RETURNING 1
),
arranged AS (
    INSERT INTO arrangements (match_id, join_by, least_wait, plan, rematch_of, tournament, due)
    SELECT * FROM unnest($33, $34, $35, $36, $37, $38, $39)
    WHERE (SELECT count(*) FROM progressed) >= 0 AND EXISTS (TABLE fresh)
    RETURNING 1
),
listed AS (
    INSERT INTO listings (match_id, game, status, is_public, bots_for, outline, creator)
    SELECT * FROM unnest($40, $41, $42, $43, $44, $45, $46)
    WHERE (SELECT count(*) FROM arranged) >= 0 AND EXISTS (TABLE fresh)
    ON CONFLICT (match_id) DO UPDATE SET game = excluded.game, status = excluded.status,
        is_public = excluded.is_public, bots_for = excluded.bots_for, outline = excluded.outline,
        creator = excluded.creator
    RETURNING 1
),
-- Members are updated in place, since an append that waits for a rebuild would not see new rows.
present AS (
    INSERT INTO members (match_id, player, game, status, is_public, is_seated, plays, invited_by)
    SELECT * FROM unnest($48, $49, $50, $51, $52, $53, $54, $55)
    WHERE (SELECT count(*) FROM listed) >= 0 AND EXISTS (TABLE fresh)
    ON CONFLICT (match_id, player) DO UPDATE SET game = excluded.game, status = excluded.status,
        is_public = excluded.is_public, is_seated = excluded.is_seated, plays = excluded.plays,
        invited_by = excluded.invited_by
    RETURNING match_id, player
),
absent AS (
    DELETE FROM members
    WHERE match_id = ANY ($40) AND (match_id, player) NOT IN (SELECT match_id, player FROM present)
        AND (SELECT count(*) FROM present) > 0
    RETURNING 1
),
audited AS (
    INSERT INTO audit_log
    SELECT * FROM unnest($56, $57, $58, $59, $60, $61, $62, $63)
    WHERE (SELECT count(*) FROM absent) >= 0 AND EXISTS (TABLE fresh)
    RETURNING 1
),
labelled AS (
    INSERT INTO labels
    SELECT * FROM unnest($64, $65, $66, $67)
    WHERE (SELECT count(*) FROM audited) >= 0 AND EXISTS (TABLE fresh)
    RETURNING 1
),
staged AS (
    UPDATE tournament_tables SET stage = ($47)[array_position($40, match_id)]
    WHERE match_id = ANY ($40) AND (SELECT count(*) FROM labelled) >= 0 AND EXISTS (TABLE fresh)
    RETURNING 1
)
