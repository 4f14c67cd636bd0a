-- name: set_renewals
WITH due AS (
    SELECT key::uuid AS subject_id, value::timestamptz AS due_at FROM jsonb_each_text(%(due)s)
), never AS (
    DELETE FROM renewals
    WHERE job = %(job)s AND subject_id = ANY(ARRAY(SELECT subject_id FROM due WHERE due_at IS NULL))
)
INSERT INTO renewals SELECT subject_id, %(job)s, due_at FROM due WHERE due_at IS NOT NULL
ON CONFLICT (subject_id, job) DO UPDATE SET due_at = excluded.due_at;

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
    UPDATE perishable_answers SET overdue = NOT overdue WHERE overdue <> (answered_at < %(limit)s)
    RETURNING id
)
SELECT coalesce(json_agg(id), '[]') FROM marked;
