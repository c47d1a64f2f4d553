-- For each append of a refused batch, in order, what the database holds that could stand in its way.
SELECT
    (SELECT hash FROM events WHERE match_id = new.match_id ORDER BY seq DESC LIMIT 1) AS head,
    (SELECT count(*) FROM bearers WHERE hash = decode(new.token, 'hex')
        AND scope <> 'read' AND is_suspended = 0) AS bearers,
    (SELECT count(*) FROM retry_keys WHERE owner = new.owner AND name = new.name)
        + (SELECT count(*) FROM move_keys WHERE digest = decode(new.digest, 'hex')) AS claims
FROM json_to_recordset($1::JSON)
    AS new (number BIGINT, match_id TEXT, token TEXT, owner TEXT, name TEXT, digest TEXT)
ORDER BY number
