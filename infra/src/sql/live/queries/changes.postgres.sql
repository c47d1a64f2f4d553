-- A page of one player's changes, with the snapshot in which they were found. It gives one row
-- without a match if there is none.
--   $1 the player                   $2, $3 the horizon's oldest stamp and its next, or NULL
--   $4 its pending stamps, as JSON  $5 the id after which to start   $6 the limit
--
-- A stamp is the id of the transaction that wrote it. One that lies ahead of the snapshot came
-- with a dump from another cluster, and counts as old.
WITH now AS (
    SELECT pg_snapshot_xmax(snapshot)::TEXT::BIGINT AS next,
        (SELECT COALESCE(json_agg(pending::TEXT::BIGINT), '[]')::TEXT
            FROM pg_snapshot_xip(snapshot) AS pending) AS pending
    FROM pg_current_snapshot() AS snapshot
),
unseen AS (
    SELECT ARRAY(SELECT json_array_elements_text($4::JSON)::BIGINT) AS stamps
),
live AS (
    SELECT match_id, stamp FROM members JOIN progress USING (match_id)
    WHERE player = $1 AND is_seated = 1 AND status IN ('open', 'playing') AND match_id > $5
        AND ($3::BIGINT IS NULL OR (stamp >= $3 AND stamp < (SELECT next FROM now))
            OR stamp = ANY ((SELECT stamps FROM unseen)::BIGINT[]))
    ORDER BY match_id LIMIT $6
),
departed AS (
    SELECT match_id, stamp FROM departures
    WHERE player = $1 AND stamp >= $2 AND stamp < (SELECT next FROM now) AND match_id > $5
        AND (stamp >= $3 OR stamp = ANY ((SELECT stamps FROM unseen)::BIGINT[]))
),
page AS (
    SELECT match_id, max(stamp) AS stamp
    FROM (SELECT * FROM live UNION ALL SELECT * FROM departed) AS changed
    GROUP BY match_id ORDER BY match_id LIMIT $6
)
SELECT next, pending, match_id, stamp,
    (SELECT seq FROM progress WHERE match_id = page.match_id) AS seq,
    (SELECT COALESCE(max(stamp), 0) FROM departures WHERE player = $1) AS last_departure,
    -- Transaction ids start over in another cluster, and in a restore or a promotion of this one.
    (SELECT concat_ws(' ',
        (SELECT value FROM counters WHERE name = 'epoch'), 'progress'::REGCLASS::OID,
        (pg_control_system()).system_identifier, left(pg_walfile_name(pg_current_wal_lsn()), 8)
    )) AS history
FROM now LEFT JOIN page ON TRUE ORDER BY match_id
