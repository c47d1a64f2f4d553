-- The newest $4 matches below the id $3, merged from the newest of each index range in $1 and $2.
--
-- Where one player or game fills a table, the planner would walk its primary key backwards, and
-- read all of it for an empty range. Ordering by a column that is compared with ANY rules that out.
SELECT match_id, outline, seq, to_move, updated_at
FROM (
    SELECT match_id
    FROM json_to_recordset($1::JSON) AS wanted (game TEXT, status TEXT, creator TEXT), LATERAL (
        SELECT match_id FROM listings
        WHERE is_public = 1 AND game = ANY (ARRAY[wanted.game]) AND status = wanted.status
            AND match_id < $3
        ORDER BY game DESC, match_id DESC LIMIT $4
    ) AS newest
    WHERE wanted.creator IS NULL
    UNION
    SELECT match_id
    FROM json_to_recordset($1::JSON) AS wanted (game TEXT, status TEXT, creator TEXT), LATERAL (
        SELECT match_id, listings.creator AS made_by FROM listings
        WHERE is_public = 1 AND game = wanted.game AND status = wanted.status AND match_id < $3
            AND listings.creator = ANY (ARRAY[wanted.creator])
        ORDER BY made_by DESC, match_id DESC LIMIT $4
    ) AS newest
    WHERE wanted.creator IS NOT NULL
    UNION
    SELECT match_id
    FROM json_to_recordset($2::JSON) AS wanted (
        player TEXT, status TEXT, game TEXT, is_public BIGINT, is_seated BIGINT, on_turn BOOLEAN,
        beside TEXT, invited BOOLEAN, creator TEXT
    ), LATERAL (
        SELECT match_id FROM members AS member
        WHERE player = ANY (ARRAY[wanted.player]) AND status = wanted.status AND game = wanted.game
            AND is_public = wanted.is_public AND is_seated = wanted.is_seated AND match_id < $3
            AND (NOT wanted.on_turn
                OR plays & (SELECT to_move FROM progress WHERE match_id = member.match_id) <> 0)
            AND (wanted.beside IS NULL OR 1 = (
                SELECT is_seated FROM members
                WHERE match_id = member.match_id AND player = wanted.beside
            ))
            AND (NOT wanted.invited OR plays = 0)
            AND (wanted.creator IS NULL OR wanted.creator =
                (SELECT listings.creator FROM listings WHERE match_id = member.match_id))
        ORDER BY player DESC, match_id DESC LIMIT $4
    ) AS newest
    ORDER BY match_id DESC LIMIT $4
) AS page
LEFT JOIN listings USING (match_id) LEFT JOIN progress USING (match_id)
ORDER BY match_id DESC
