-- name: dismiss
-- An earlier value stays, as it did while the task was parked.
WITH dismissed AS (
    DELETE FROM parked WHERE job = %(job)s AND subject_id = ANY(%(ids)s::uuid[]) RETURNING *
)
INSERT INTO results (subject_id, job, input_key, error)
SELECT subject_id, job, input_key, 'Dismissed: ' || reason FROM dismissed
ON CONFLICT (subject_id, job) DO UPDATE SET input_key = excluded.input_key, error = excluded.error;
