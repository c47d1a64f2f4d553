-- Lists matches, replacing the listings that they have if $4 is 1. The other parameters are JSON lists
-- of the structs in rows.rs.
DELETE FROM listings WHERE $4 = 1 AND match_id IN (SELECT value ->> 'match_id' FROM jsonb_each($2));
DELETE FROM members WHERE $4 = 1 AND match_id IN (SELECT value ->> 'match_id' FROM jsonb_each($2));

UPDATE counters SET value = value + 1 WHERE name = 'stamp';

INSERT OR IGNORE INTO progress (match_id, seq, to_move, updated_at, due_at, stamp)
SELECT value ->> 'match_id', value ->> 'seq', value ->> 'to_move', value ->> 'updated_at',
    value ->> 'due_at', (SELECT counters.value FROM counters WHERE name = 'stamp')
FROM jsonb_each($1);

INSERT INTO members (match_id, player, game, status, is_public, is_seated, plays, invited_by)
SELECT value ->> 'match_id', value ->> 'player', value ->> 'game', value ->> 'status',
    value ->> 'is_public', value ->> 'is_seated', value ->> 'plays', value ->> 'invited_by'
FROM jsonb_each($3) AS new
WHERE NOT EXISTS (SELECT 1 FROM listings WHERE match_id = new.value ->> 'match_id');

INSERT OR IGNORE INTO listings (match_id, game, status, is_public, bots_for, outline)
SELECT value ->> 'match_id', value ->> 'game', value ->> 'status', value ->> 'is_public',
    value ->> 'bots_for', value ->> 'outline'
FROM jsonb_each($2);
