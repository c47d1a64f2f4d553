-- The newest $4 matches below the id $3, merged from the newest of each index range in $1 and $2.
SELECT page.match_id, outline, seq, to_move, updated_at
FROM (
    SELECT newest.value AS match_id
    FROM jsonb_each($1) AS wanted, json_each((
        SELECT json_group_array(match_id) FROM (
            SELECT match_id FROM listings INDEXED BY public_listings
            WHERE is_public = 1 AND game = wanted.value ->> 'game'
                AND status = wanted.value ->> 'status' AND match_id < $3
            ORDER BY match_id DESC LIMIT $4
        )
    )) AS newest
    WHERE wanted.value ->> 'creator' IS NULL
    UNION
    SELECT newest.value
    FROM jsonb_each($1) AS wanted, json_each((
        SELECT json_group_array(match_id) FROM (
            SELECT match_id FROM listings INDEXED BY public_listings_by_creator
            WHERE is_public = 1 AND game = wanted.value ->> 'game'
                AND status = wanted.value ->> 'status' AND creator = wanted.value ->> 'creator'
                AND match_id < $3
            ORDER BY match_id DESC LIMIT $4
        )
    )) AS newest
    UNION
    SELECT newest.value
    FROM jsonb_each($2) AS wanted, json_each((
        SELECT json_group_array(match_id) FROM (
            SELECT match_id FROM members AS member INDEXED BY members_by_player
            WHERE player = wanted.value ->> 'player' AND status = wanted.value ->> 'status'
                AND game = wanted.value ->> 'game' AND is_public = wanted.value ->> 'is_public'
                AND is_seated = wanted.value ->> 'is_seated' AND match_id < $3
                AND (NOT wanted.value ->> 'on_turn'
                    OR plays & (SELECT to_move FROM progress WHERE match_id = member.match_id) <> 0)
                AND (wanted.value ->> 'beside' IS NULL OR 1 = (
                    SELECT is_seated FROM members
                    WHERE match_id = member.match_id AND player = wanted.value ->> 'beside'
                ))
                AND (NOT wanted.value ->> 'invited' OR plays = 0)
                AND (wanted.value ->> 'creator' IS NULL OR wanted.value ->> 'creator' = (
                    SELECT creator FROM listings
                    WHERE match_id = member.match_id
                ))
            ORDER BY match_id DESC LIMIT $4
        )
    )) AS newest
    ORDER BY match_id DESC LIMIT $4
) AS page
LEFT JOIN listings USING (match_id) LEFT JOIN progress USING (match_id)
ORDER BY page.match_id DESC
