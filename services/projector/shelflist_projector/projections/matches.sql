-- name: upsert_answers
WITH written AS (
    INSERT INTO answers (record, answered_at, sheet)
    SELECT * FROM jsonb_to_recordset(%(answers)s) AS answer (record text, answered_at timestamptz, sheet jsonb)
    ON CONFLICT (record) DO UPDATE
    SET answered_at = excluded.answered_at, sheet = excluded.sheet, overdue = false
    RETURNING id
)
SELECT coalesce(json_agg(id), '[]') FROM written;

-- name: matched_to
SELECT to_json(ARRAY(SELECT item_id FROM matches WHERE records && %(records)s::text[]));

-- name: upsert_matches
INSERT INTO matches (job, item_id, matched_at, records, match, episode)
SELECT %(job)s, * FROM jsonb_to_recordset(%(matches)s)
    AS row (item_id uuid, matched_at timestamptz, records text[], match jsonb, episode jsonb)
ON CONFLICT (item_id, job) DO UPDATE
SET (matched_at, records, match, episode)
  = (excluded.matched_at, excluded.records, excluded.match, excluded.episode);

-- name: set_renewals
WITH due AS (
    SELECT key::uuid AS subject_id, value::timestamptz AS due_at FROM jsonb_each_text(%(due)s)
), never AS (
    DELETE FROM renewals
    WHERE job = %(job)s AND subject_id = ANY(ARRAY(SELECT subject_id FROM due WHERE due_at IS NULL))
)
INSERT INTO renewals SELECT subject_id, %(job)s, due_at FROM due WHERE due_at IS NOT NULL
ON CONFLICT (subject_id, job) DO UPDATE SET due_at = excluded.due_at;

-- name: seasons
SELECT to_json(ARRAY(
    SELECT id FROM named_items WHERE parent_id = ANY(%(ids)s::uuid[]) AND type = 'season'
));

-- name: store_downloads
-- An earlier download stays if it is the same, or if its address is and nothing is there now.
WITH got AS (
    SELECT key::uuid AS item_id, download.*
    FROM jsonb_each(%(done)s),
         jsonb_to_recordset(value) AS download (source text, role text, digest text, artifact text)
), outdated AS (
    SELECT * FROM downloads old
    WHERE item_id = ANY(ARRAY(SELECT item_id FROM got)) AND source IN (SELECT source FROM got)
      AND NOT EXISTS (
          SELECT FROM got WHERE (got.item_id, got.role) = (old.item_id, old.role)
            AND coalesce(got.artifact = old.artifact, got.digest = old.digest)
      )
), withdrawn AS (
    INSERT INTO withdrawn_artifacts SELECT node, artifact FROM outdated WHERE source = 'tmdb'
    ON CONFLICT DO NOTHING
), unreplaced AS (
    DELETE FROM downloads WHERE (item_id, source, role) IN (
        SELECT item_id, source, role FROM outdated
        EXCEPT
        SELECT item_id, source, role FROM got WHERE artifact IS NOT NULL
    )
)
INSERT INTO downloads
SELECT item_id, source, role, digest, %(node)s, artifact, %(at)s FROM got WHERE artifact IS NOT NULL
ON CONFLICT (item_id, source, role) DO UPDATE
SET (digest, node, artifact, downloaded_at)
  = (excluded.digest, excluded.node, excluded.artifact, excluded.downloaded_at);

-- name: forget_downloads
WITH unstamped AS (
    DELETE FROM results WHERE subject_id = ANY(%(ids)s::uuid[]) AND job = 'tmdb_art'
), forgotten AS (
    DELETE FROM downloads WHERE item_id = ANY(%(ids)s::uuid[]) AND source = 'tmdb' RETURNING *
), withdrawn AS (
    INSERT INTO withdrawn_artifacts SELECT node, artifact FROM forgotten ON CONFLICT DO NOTHING
)
SELECT coalesce(json_agg(item_id), '[]') FROM forgotten;
