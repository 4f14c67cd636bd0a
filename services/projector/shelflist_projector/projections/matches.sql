-- name: upsert_matches
INSERT INTO matches (job, item_id, matched_at, records, match, episode)
SELECT %(job)s, * FROM jsonb_to_recordset(%(matches)s)
    AS row (item_id uuid, matched_at timestamptz, records text[], match jsonb, episode jsonb)
ON CONFLICT (item_id, job) DO UPDATE
SET (matched_at, records, match, episode)
  = (excluded.matched_at, excluded.records, excluded.match, excluded.episode);

-- name: seasons
SELECT to_json(ARRAY(
    SELECT id FROM named_items WHERE parent_id = ANY(%(ids)s::uuid[]) AND type = 'season'
));
