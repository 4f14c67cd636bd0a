-- name: jobs
-- Of the row called `subject`.
SELECT coalesce(json_agg(json_build_object(
    'job', job,
    'state', CASE WHEN gap.blocked = 'parked' THEN 'parked'
                  WHEN gap.blocked IS NOT NULL THEN 'blocked'
                  WHEN gap.subject_id IS NOT NULL THEN 'waiting'
                  WHEN result.error IS NOT NULL THEN 'failed'
                  ELSE 'done' END,
    'reason', CASE WHEN gap.blocked = 'parked' THEN parked.reason
                   WHEN gap.subject_id IS NOT NULL THEN gap.blocked
                   ELSE coalesce(
                       result.error,
                       'warning: ' || (result.value ->> 'warning'),
                       'a track failed: '
                           || (jsonb_path_query_first(result.value, '$.tracks[*].error') #>> '{}')
                   ) END,
    'value', result.value
) ORDER BY job), '[]')
FROM (SELECT * FROM results WHERE subject_id = subject.id) result
FULL JOIN (SELECT * FROM gaps WHERE subject_id = subject.id) gap USING (job)
LEFT JOIN (SELECT * FROM parked WHERE subject_id = subject.id) parked USING (job);

-- name: file
SELECT id, kind, role, rule, size, added_at, missing_since, ({jobs}) AS jobs,
       coalesce(error, (
           SELECT 'cover: ' || min(error) FROM file_errors WHERE file_id = subject.id AND job = 'cover'
       )) AS error,
       json_strip_nulls(json_build_object(
           'part', part, 'edition', edition, 'disc', disc, 'track', track, 'language', language,
           'forced', nullif(forced, false), 'hearing_impaired', nullif(hearing_impaired, false),
           'accompanies', accompanies
       )) AS details
FROM files subject
WHERE directory_id = %(id)s AND tree IN (%(tree)s, '') AND kind <> 'ledger'
  AND normalize(path) = normalize(%(path)s)
ORDER BY missing_since DESC NULLS FIRST, path <> %(path)s
LIMIT 1;

-- name: folder
WITH held AS (
    SELECT kind, rule, missing_since IS NULL AS live FROM files
    WHERE directory_id = %(id)s AND kind <> 'ledger'
      AND (%(path)s = '' OR tree = %(tree)s AND starts_with(path, %(path)s || '/'))
)
SELECT (SELECT coalesce(json_object_agg(kind, count ORDER BY kind), '{}')
        FROM (SELECT kind, count(*) FROM held WHERE live GROUP BY kind) kinds) AS files,
       (SELECT coalesce(json_object_agg(rule, count ORDER BY count DESC, rule), '{}')
        FROM (SELECT rule, count(*) FROM held WHERE live GROUP BY rule) rules) AS rules,
       (SELECT count(*) FROM held WHERE NOT live) AS swept;

-- name: lineage
WITH RECURSIVE lineage AS (
    SELECT id, 0 AS height FROM items WHERE id = ANY(%(ids)s::uuid[])
    UNION
    SELECT item_id, 0 FROM item_files WHERE file_id = ANY(%(ids)s::uuid[])
    UNION
    SELECT parent_id, height + 1 FROM lineage JOIN items USING (id) WHERE parent_id IS NOT NULL
)
SELECT id, type, title, year, unidentified, ({jobs}) AS jobs,
       (SELECT coalesce(json_agg(json_build_object(
                   'field', key, 'value', value, 'source', coalesce(sources ->> key, 'name')
               ) ORDER BY key <> 'title', key), '[]')
        FROM jsonb_each(description)) AS values,
       ARRAY(SELECT DISTINCT path FROM layers JOIN files ON files.id = origin_id
             WHERE layers.item_id = subject.id AND missing_since IS NULL ORDER BY path) AS sidecars
FROM (SELECT id, max(height) AS height FROM lineage GROUP BY id) found JOIN items subject USING (id)
ORDER BY height, number, sort_key, id;

-- name: skips
SELECT DISTINCT skip.*
FROM trees, jsonb_to_recordset(skipped) AS skip (path text, reason text)
WHERE directory_id = %(id)s
  AND (%(path)s = '' OR name IN (%(tree)s, ''))
  AND ('' IN (%(path)s, skip.path)
       OR starts_with(skip.path || '/', %(path)s || '/')
       OR starts_with(%(path)s, skip.path || '/'))
ORDER BY path;
