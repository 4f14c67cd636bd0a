-- name: one_snapshot
-- The locks come first: a snapshot taken before a swap would see the new tables empty.
SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY;
LOCK TABLE libraries, files, items IN ACCESS SHARE MODE;

-- name: names
SELECT coalesce(json_object_agg(id, title), '{}') FROM items WHERE type IN ('artist', 'author', 'person');

-- name: files
SELECT library, path, id, kind, role, part, edition, disc, track, language, forced, hearing_impaired,
       coalesce(
           file.error, outcomes.error,
           (SELECT min(reason) FROM parked WHERE subject_id = file.id AND reason <> %(missing)s)
       ) AS error,
       coalesce((
           SELECT json_agg(json_build_object(
                      'id', it.id, 'type', it.type, 'description', it.description, 'people', it.people
                  ) ORDER BY it.depth)
           FROM items item
           LEFT JOIN items parent ON parent.id = item.parent_id
           LEFT JOIN items top ON top.id = parent.parent_id
           CROSS JOIN LATERAL (VALUES
               (0, item.id, item.type, item.description, item.people),
               (1, parent.id, parent.type, parent.description - 'plot', parent.people),
               (2, top.id, top.type, top.description - 'plot' - 'credits', '{}')
           ) AS it (depth, id, type, description, people)
           WHERE item.id = file.item_id AND it.id IS NOT NULL
       ), '[]') AS lineage,
       ARRAY(
           SELECT number FROM further_episodes JOIN items ON items.id = item_id
           WHERE file_id = file.id ORDER BY ordinal
       ) AS further_episodes,
       coalesce(outcomes.by_job, '{}') AS results,
       (SELECT json_agg(json_build_object(
                   'type', segments.type, 'episode', number, 'start_ms', start_ms, 'end_ms', end_ms
               ) ORDER BY start_ms, segments.type)
        FROM segments JOIN items ON items.id = episode_id WHERE file_id = file.id) AS segments
FROM (
    SELECT libraries.name COLLATE "C" AS library, files.*
    FROM files JOIN libraries ON libraries.id = files.library_id AND libraries.state = 'active'
    WHERE missing_since IS NULL AND kind <> 'ledger' AND coalesce(files.id = %(file_id)s::uuid, true)
    ORDER BY library, path, files.id
    OFFSET 0
) file
CROSS JOIN LATERAL (
    SELECT json_object_agg(job, value ORDER BY job) FILTER (WHERE value IS NOT NULL) AS by_job,
           min(results.error) AS error
    FROM results WHERE subject_id = file.id
) outcomes
ORDER BY library, path, id;
