-- name: orders_of_jobs
SELECT id, library_id, job, scope, sent_as, NULL AS node
FROM orders
WHERE job = ANY(%(jobs)s::text[]) AND (%(ids)s::uuid[] IS NULL OR subject_ids && %(ids)s::uuid[]);

-- name: open_runs
SELECT * FROM runs WHERE finished_at IS NULL ORDER BY position;
