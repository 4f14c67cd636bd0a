-- name: tallies
WITH answered AS (
    SELECT job, count(*) - count(error) AS done, count(error) AS failed
    FROM results
    WHERE NOT EXISTS (SELECT FROM gaps WHERE (subject_id, job) = (results.subject_id, results.job))
      AND NOT EXISTS (SELECT FROM files WHERE id = results.subject_id AND missing_since IS NOT NULL)
    GROUP BY job
)
SELECT json_build_object(
    'answered', (SELECT coalesce(json_object_agg(job, answered), '{}') FROM answered),
    'files', (SELECT count(*) FROM files WHERE missing_since IS NULL AND kind <> 'ledger'),
    'catalog_bytes', pg_database_size(current_database())
);

-- name: ended_runs
SELECT run.*
FROM directories, LATERAL (
    SELECT * FROM runs WHERE directory_id = directories.id AND finished_at IS NOT NULL
    ORDER BY position DESC LIMIT %(limit)s
) run
ORDER BY position DESC LIMIT %(limit)s;
