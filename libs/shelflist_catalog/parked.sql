-- name: parked
SELECT subject_id AS "subjectId", job, parked.library_id AS "libraryId", libraries.name AS library,
       coalesce(files.path, items.title, subject_id::text) AS subject, reason, parked_at AS "parkedAt"
FROM parked
JOIN gaps USING (subject_id, job)
LEFT JOIN libraries ON libraries.id = parked.library_id
LEFT JOIN files ON files.id = subject_id
LEFT JOIN items ON items.id = subject_id
WHERE gaps.blocked = 'parked'
  AND (%(library_id)s::uuid IS NULL OR parked.library_id = %(library_id)s)
  AND (%(job)s::text IS NULL OR job = %(job)s)
  AND (%(ids)s::uuid[] IS NULL OR subject_id = ANY(%(ids)s::uuid[]))
  AND (%(reasons)s::text[] IS NULL
       OR EXISTS (SELECT FROM unnest(%(reasons)s::text[]) words WHERE strpos(reason, words) > 0))
  AND (%(node)s::text IS NULL OR gaps.scope IN ('any', 'node-' || %(node)s)
       OR gaps.scope IN (SELECT id::text FROM directories WHERE node = %(node)s))
ORDER BY parked_at DESC, subject, job
LIMIT %(limit)s;
