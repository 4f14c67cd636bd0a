-- name: withdraw
UPDATE provider_jobs SET is_on = false, paused = NULL WHERE node = %(node)s;

-- name: offer
INSERT INTO provider_jobs (job, node, is_on, languages, types, waits_for)
SELECT key, %(node)s, true, string_to_array(%(languages)s, ','),
       ARRAY(SELECT jsonb_array_elements_text(value)), %(probing)s::text[]
FROM jsonb_each(%(types)s)
ON CONFLICT (job) DO UPDATE
SET node = excluded.node, is_on = true, languages = excluded.languages, paused = NULL;

-- name: pause
WITH newly_paused AS (
    UPDATE provider_jobs SET paused = %(reason)s WHERE job = %(job)s AND is_on AND paused IS NULL
    RETURNING job
)
SELECT coalesce(json_agg(job), '[]') FROM newly_paused;

-- name: resume
WITH resumed AS (
    UPDATE provider_jobs SET paused = NULL
    WHERE paused IS NOT NULL AND coalesce(job = %(job)s::text, true)
    RETURNING job
)
SELECT coalesce(json_agg(job), '[]') FROM resumed;

-- name: single_out
INSERT INTO singled_out
SELECT id FROM unnest(%(ids)s::uuid[]) id
ON CONFLICT DO NOTHING;
