-- name: gap_counts
SELECT library_id, job, blocked, count(*) FROM gaps GROUP BY 1, 2, 3 ORDER BY 1, 2, 3;

-- name: failure_counts
SELECT library_id, job, count(*)
FROM file_errors JOIN files ON files.id = file_errors.file_id
WHERE missing_since IS NULL
GROUP BY 1, 2 ORDER BY 1, 2;

-- name: stage_reached
-- One statement, so that it cannot see one gap closed and miss the next that this opened.
-- After a cancellation, only the other walks are waited for.
WITH asked AS (
    SELECT * FROM runs WHERE id = ANY(%(ids)s::uuid[])
), awaited AS (
    SELECT library_id FROM (
        SELECT library_id FROM asked UNION SELECT unnest(%(libraries)s::uuid[])
    ) libraries
    WHERE NOT EXISTS (SELECT FROM asked WHERE report @> '{"cancelled": true}')
)
SELECT to_json(
    NOT EXISTS (SELECT FROM asked WHERE finished_at IS NULL)
    AND (%(early)s OR NOT EXISTS (SELECT FROM awaited) OR (SELECT planned_by IS NOT NULL FROM progress))
    AND NOT EXISTS (
        SELECT FROM unnest(%(jobs)s::text[]) AS wanted (job), awaited,
            LATERAL (
                SELECT FROM gaps
                WHERE (job, library_id) = (wanted.job, awaited.library_id) AND blocked IS NULL
                ORDER BY scope LIMIT 1  -- By the index: the table begins with closed gaps' dead rows.
            ) gap
    )
);
