-- name: upsert_results
INSERT INTO results (job, node, subject_id, input_key, value, error, artifacts)
SELECT %(job)s, %(node)s, subject_id, input_key, value::jsonb, error,
       CASE WHEN artifacts <> '[]' THEN ARRAY(SELECT json_array_elements_text(artifacts::json)) END
FROM {rows} outcome
ON CONFLICT (subject_id, job) DO UPDATE
SET node = excluded.node, input_key = excluded.input_key, value = excluded.value,
    error = excluded.error, artifacts = excluded.artifacts;

-- name: park
INSERT INTO parked (job, library_id, parked_at, subject_id, input_key, reason)
SELECT %(job)s, %(library_id)s, %(at)s, * FROM jsonb_to_recordset(%(outcomes)s)
    AS outcome (subject_id uuid, input_key text, error text)
ON CONFLICT (subject_id, job) DO UPDATE
SET input_key = excluded.input_key, reason = excluded.reason, parked_at = excluded.parked_at;

-- name: unpark
WITH released AS (
    DELETE FROM parked
    WHERE coalesce(library_id = %(library_id)s::uuid, true)
      AND coalesce(job = %(job)s::text, true)
      AND (%(ids)s::uuid[] IS NULL OR subject_id = ANY(%(ids)s::uuid[]))
    RETURNING job, subject_id
)
SELECT coalesce(json_agg(json_build_array(job, subject_id)), '[]') FROM released;

-- name: forget
-- The value stays until the job has run again; only its stamp goes.
WITH reopened AS (
    UPDATE results SET input_key = ''
    WHERE node = %(node)s
      AND EXISTS (SELECT FROM unnest(artifacts) name WHERE name = ANY(%(artifacts)s::text[]))
    RETURNING job, subject_id
)
SELECT coalesce(json_agg(json_build_array(job, subject_id)), '[]') FROM reopened;
