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
    INSERT INTO withdrawn_artifacts SELECT artifact FROM outdated WHERE source = 'tmdb'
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
WITH expired AS (
    SELECT * FROM jsonb_to_recordset(%(outcomes)s) AS outcome (subject_id uuid, value text[])
), unstamped AS (
    DELETE FROM results WHERE subject_id = ANY(ARRAY(SELECT subject_id FROM expired)) AND job = 'tmdb_art'
), forgotten AS (
    DELETE FROM downloads USING expired
    WHERE item_id = subject_id AND source = 'tmdb' AND coalesce(role = ANY(value), true)
    RETURNING downloads.*
), withdrawn AS (
    INSERT INTO withdrawn_artifacts SELECT artifact FROM forgotten ON CONFLICT DO NOTHING
)
SELECT coalesce(json_agg(item_id), '[]') FROM forgotten;
