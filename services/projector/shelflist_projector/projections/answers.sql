-- name: upsert
WITH written AS (
    INSERT INTO answers (record, answered_at, sheet)
    SELECT * FROM jsonb_to_recordset(%(answers)s) AS answer (record text, at timestamptz, sheet jsonb)
    ON CONFLICT (record) DO UPDATE
    SET answered_at = excluded.answered_at, sheet = excluded.sheet, overdue = false
    RETURNING id
)
SELECT coalesce(json_agg(id), '[]') FROM written;

-- name: waiting_on
SELECT to_json(ARRAY(
    SELECT item_id FROM matches
    WHERE match ? 'candidates' AND match ->> 'shortlist' = ANY(%(records)s::text[])
));

-- name: matched_to
SELECT to_json(ARRAY(SELECT item_id FROM matches WHERE records && %(records)s::text[]));
