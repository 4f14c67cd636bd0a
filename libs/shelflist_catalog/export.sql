-- name: one_snapshot
-- The locks come first: a snapshot taken before a swap would see the new tables empty.
SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY;
LOCK TABLE libraries, files, items IN ACCESS SHARE MODE;

-- name: names
SELECT coalesce(json_object_agg(id, title), '{}') FROM items WHERE type IN ('artist', 'author', 'person');

-- name: files
SELECT library, path, id, kind, role, part, edition, disc, track, language, forced, hearing_impaired,
       error,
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
       (SELECT coalesce(json_object_agg(job, value), '{}') FROM results
        WHERE subject_id = file.id AND value IS NOT NULL) AS results,
       (SELECT json_agg(json_build_object(
                   'type', segments.type, 'episode', number, 'start_ms', start_ms, 'end_ms', end_ms
               ) ORDER BY start_ms, segments.type)
        FROM segments JOIN items ON items.id = episode_id WHERE file_id = file.id) AS segments
FROM (
    SELECT libraries.name COLLATE "C" AS library, path, files.id, item_id, kind, role, part, edition,
           disc, track, language, forced, hearing_impaired, coalesce(files.error, failed.error) AS error
    FROM files
    JOIN libraries ON libraries.id = files.library_id AND libraries.state = 'active'
    LEFT JOIN (
        SELECT file_id, min(error) AS error
        FROM (
            SELECT file_id, error FROM file_errors
            UNION ALL
            SELECT subject_id, reason FROM parked WHERE reason <> %(missing)s
        ) errors
        GROUP BY file_id
    ) failed ON failed.file_id = files.id
    WHERE missing_since IS NULL AND kind <> 'ledger' AND coalesce(files.id = %(file_id)s::uuid, true)
    ORDER BY library, path, files.id
    OFFSET 0
) file
ORDER BY library, path, id;
