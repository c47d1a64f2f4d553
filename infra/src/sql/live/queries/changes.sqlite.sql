-- A page of one player's changes, with the moment at which they were found. It gives one row
-- without a match if there is none.
--   $1 the player                   $2, $3 the horizon's oldest stamp and its next, or NULL
--   $4 its pending stamps, as JSON  $5 the id after which to start   $6 the limit
--
-- A stamp is the number of the batch that wrote it. Batches commit in turn, so none is pending.
WITH now AS (
    SELECT value + 1 AS next, $4 AS unseen FROM counters WHERE name = 'stamp'
),
live AS (
    SELECT match_id, stamp FROM members INDEXED BY live_members JOIN progress USING (match_id)
    WHERE player = $1 AND is_seated = 1 AND status IN ('open', 'playing') AND match_id > $5
        AND ($3 IS NULL OR (stamp >= $3 AND stamp < (SELECT next FROM now)))
    ORDER BY match_id LIMIT $6
),
departed AS (
    SELECT match_id, stamp FROM departures
    WHERE player = $1 AND stamp >= $2 AND stamp < (SELECT next FROM now) AND match_id > $5
),
page AS (
    SELECT match_id, max(stamp) AS stamp
    FROM (SELECT * FROM live UNION ALL SELECT * FROM departed)
    GROUP BY match_id ORDER BY match_id LIMIT $6
)
SELECT next, '[]' AS pending, match_id, stamp,
    (SELECT seq FROM progress WHERE match_id = page.match_id) AS seq,
    (SELECT COALESCE(max(stamp), 0) FROM departures WHERE player = $1) AS last_departure,
    (SELECT CAST(value AS TEXT) FROM counters WHERE name = 'epoch') AS history
FROM now LEFT JOIN page ON TRUE ORDER BY match_id
