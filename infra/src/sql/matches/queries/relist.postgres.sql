-- Lists matches, replacing the listings that they have if $4 is 1. The other parameters are JSON lists
-- of the structs in rows.rs. Rows are updated in place, since an append that waits for this
-- transaction would not see new ones.
WITH progressed AS (
    INSERT INTO progress (match_id, seq, to_move, updated_at, due_at, stamp)
    SELECT match_id, seq, to_move, updated_at, due_at, (SELECT pg_current_xact_id()::TEXT::BIGINT)
    FROM json_to_recordset($1::JSON)
        AS new (match_id TEXT, seq BIGINT, to_move BIGINT, updated_at BIGINT, due_at BIGINT)
    ON CONFLICT DO NOTHING
    RETURNING 1
),
listed AS (
    INSERT INTO listings (match_id, game, status, is_public, bots_for, outline)
    SELECT match_id, game, status, is_public, bots_for, outline
    FROM json_to_recordset($2::JSON)
        AS new (match_id TEXT, game TEXT, status TEXT, is_public BIGINT, bots_for TEXT, outline TEXT)
    WHERE (SELECT count(*) FROM progressed) >= 0
    ON CONFLICT (match_id) DO UPDATE SET game = excluded.game, status = excluded.status,
        is_public = excluded.is_public, bots_for = excluded.bots_for, outline = excluded.outline
        WHERE $4 = 1
    RETURNING match_id
),
present AS (
    INSERT INTO members (match_id, player, game, status, is_public, is_seated, plays, invited_by)
    SELECT match_id, player, game, status, is_public, is_seated, plays, invited_by
    FROM json_to_recordset($3::JSON) AS new (
        match_id TEXT, player TEXT, game TEXT, status TEXT, is_public BIGINT, is_seated BIGINT,
        plays BIGINT, invited_by TEXT
    )
    WHERE match_id IN (SELECT match_id FROM listed)
    ON CONFLICT (match_id, player) DO UPDATE SET game = excluded.game, status = excluded.status,
        is_public = excluded.is_public, is_seated = excluded.is_seated, plays = excluded.plays,
        invited_by = excluded.invited_by
    RETURNING match_id, player
)
DELETE FROM members
WHERE match_id = ANY (ARRAY(SELECT match_id FROM listed))
    AND (match_id, player) NOT IN (SELECT match_id, player FROM present)
