-- name: provider_jobs
SELECT job, node, is_on, languages, paused FROM provider_jobs;

-- name: choices
SELECT DISTINCT ON (item_id) item_id, items.library_id, items.type, title, year, candidates
FROM open_choices JOIN items ON items.id = open_choices.item_id
WHERE coalesce(items.library_id = %(library_id)s::uuid, %(library_id)s::uuid IS NULL)
  AND coalesce(item_id = %(item_id)s::uuid, true)
  AND coalesce(item_id > %(after)s::uuid, true)
ORDER BY item_id, source
LIMIT %(limit)s;

-- name: match_notes
SELECT job, match ->> 'reason' AS reason, coalesce(match -> 'provider_ids', '{}') AS provider_ids
FROM matches WHERE item_id = %(id)s ORDER BY job;

-- name: attributions
SELECT coalesce(json_agg(json_build_array(item_id, source, url, language) ORDER BY source, language), '[]')
FROM (
    SELECT item_id, source FROM layers WHERE item_id = ANY(%(ids)s::uuid[])
    UNION
    SELECT item_id, source FROM artwork WHERE item_id = ANY(%(ids)s::uuid[])
    UNION
    SELECT item_id, split_part(match ->> 'shortlist', '.', 1) FROM matches
    WHERE item_id = ANY(%(ids)s::uuid[])
) used
LEFT JOIN LATERAL (
    SELECT link.*
    FROM matches JOIN answers ON answers.record = ANY(matches.records),
         jsonb_to_recordset(sheet -> 'entry' -> 'links') AS link (url text, language text)
    WHERE matches.item_id = used.item_id AND starts_with(answers.record, used.source || '.')
) links ON true
WHERE source = ANY(%(sources)s::text[]);

-- name: is_enriched
SELECT to_json(planned_by IS NOT NULL AND NOT EXISTS (
    SELECT FROM gaps
    WHERE subject_id = ANY(ARRAY(SELECT id FROM item_family(%(id)s)))
      AND job = ANY(%(jobs)s::text[]) AND blocked IS NULL
))
FROM progress;

-- name: is_in_use
SELECT to_json(
    EXISTS (SELECT FROM provider_jobs WHERE is_on AND job = ANY(%(jobs)s::text[]))
    OR starts_with(
        (SELECT coalesce(min(record), '') FROM answers WHERE record > %(source)s::text),
        %(source)s::text
    )
);

-- name: has_fallen_due
SELECT to_json(
    EXISTS (
        SELECT FROM renewals JOIN results USING (subject_id, job) LEFT JOIN parked USING (subject_id, job)
        WHERE due_at <= %(by)s AND (results.input_key <> '' OR parked_at <= %(by)s)
    )
    OR EXISTS (SELECT FROM perishable_answers WHERE NOT overdue AND answered_at < %(limit)s)
);
