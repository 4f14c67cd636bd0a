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
UPDATE provider_jobs SET paused = %(reason)s WHERE job = %(job)s AND is_on AND paused IS NULL;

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

-- name: reopen
-- Those that are due, and those whose answer was lost or was dropped after they were made.
WITH due AS (
    SELECT subject_id, job FROM renewals WHERE due_at <= %(now)s
    UNION
    SELECT item_id, job
    FROM matches CROSS JOIN unnest(records) AS named (record) LEFT JOIN answers USING (record)
    WHERE episode IS NULL AND (answers.id IS NULL OR (sheet IS NULL AND answered_at > matched_at))
), reopened AS (
    UPDATE results SET input_key = '' FROM due
    WHERE (results.subject_id, results.job) = (due.subject_id, due.job) AND input_key <> ''
    RETURNING results.job, results.subject_id
)
SELECT coalesce(json_agg(json_build_array(job, subject_id)), '[]') FROM reopened;

-- name: mark_overdue
WITH marked AS (
    UPDATE answers SET overdue = NOT overdue
    WHERE sheet IS NOT NULL AND record LIKE 'tmdb.%%' AND overdue <> (answered_at < %(limit)s)
    RETURNING id
)
SELECT coalesce(json_agg(id), '[]') FROM marked;
