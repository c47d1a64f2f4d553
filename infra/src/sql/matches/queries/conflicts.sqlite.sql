-- For each append of a refused batch, in order, what the database holds that could stand in its way.
SELECT
    (SELECT hash FROM events WHERE match_id = new.value ->> 'match_id' ORDER BY seq DESC LIMIT 1) AS head,
    COALESCE((SELECT 1 FROM bearers WHERE hash = unhex(new.value ->> 'token')
        AND scope <> 'read' AND is_suspended = 0), 0) AS bearers,
    (SELECT count(*) FROM retry_keys
        WHERE owner = new.value ->> 'owner' AND name = new.value ->> 'name')
        + (SELECT count(*) FROM move_keys WHERE digest = unhex(new.value ->> 'digest')) AS claims
FROM jsonb_each($1) AS new
ORDER BY new.value ->> 'number'
