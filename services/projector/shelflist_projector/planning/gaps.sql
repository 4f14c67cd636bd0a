-- name: owed
-- What a job wants, less what it has answered with the same input key.
SELECT want.subject_id, want.scope, want.spec, keyed.input_key,
       coalesce(want.library_id, '00000000-0000-0000-0000-000000000000') AS library_id,
       CASE WHEN parked.subject_id IS NOT NULL THEN 'parked' ELSE coalesce(
           want.blocked::text,
           (SELECT topic FROM conditions WHERE {heavy} AND library_id IS NULL AND topic = 'paused')
       ) END AS blocked
FROM ({wants}
) want
CROSS JOIN LATERAL (SELECT '{version}:' || want.input_key AS input_key) keyed
LEFT JOIN parked
    ON (parked.subject_id, parked.job, parked.input_key) = (want.subject_id, %(job)s, keyed.input_key)
WHERE keyed.input_key IS DISTINCT FROM
      (SELECT input_key FROM results WHERE subject_id = want.subject_id AND job = %(job)s)
  AND NOT EXISTS (SELECT FROM libraries WHERE id = want.library_id AND state <> 'active');

-- name: refresh
WITH owed AS (
    SELECT subject_id, library_id, scope, blocked FROM ({owed}) owed WHERE {among}
), closed AS (
    DELETE FROM gaps
    WHERE job = %(job)s AND subject_id = ANY(ARRAY(
        SELECT subject_id FROM gaps WHERE job = %(job)s AND {among}
        EXCEPT
        SELECT subject_id FROM owed
    ))
), opened AS (
    INSERT INTO gaps (job, position, subject_id, library_id, scope, blocked)
    SELECT %(job)s, %(position)s, * FROM owed
    ON CONFLICT (subject_id, job) DO UPDATE SET scope = excluded.scope, blocked = excluded.blocked
    WHERE (gaps.scope, gaps.blocked) IS DISTINCT FROM (excluded.scope, excluded.blocked)
)
SELECT coalesce(json_agg(json_build_array(%(job)s::text, scope, library_id)), '[]')
FROM (SELECT DISTINCT scope, library_id FROM owed WHERE blocked IS NULL) lanes;

-- name: drop_retired_jobs
DELETE FROM gaps WHERE job <> ALL(%(jobs)s::text[]);

-- name: open_lanes
SELECT coalesce(json_agg(json_build_array(job, scope, library_id)), '[]')
FROM (SELECT DISTINCT job, scope, library_id FROM gaps WHERE blocked IS NULL) lanes;

-- name: next_subjects
SELECT to_json(ARRAY(
    SELECT subject_id FROM gaps
    WHERE (job, library_id, scope) = (%(job)s, %(library_id)s, %(scope)s)
      AND blocked IS NULL AND subject_id <> ALL(%(busy)s::uuid[])
    ORDER BY position DESC, subject_id
    LIMIT %(limit)s
));

-- name: tasks
SELECT subject_id, input_key, spec FROM ({owed}) owed
WHERE subject_id = ANY(%(ids)s::uuid[]) AND blocked IS NULL;
