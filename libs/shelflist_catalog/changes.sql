-- name: changes
-- One statement, so that era and entries cannot come from two catalogs.
WITH present AS (
    SELECT md5(concat(
        generation,
        ARRAY(SELECT unnest(%(sight)s::uuid[]) ORDER BY 1),
        ARRAY(SELECT id FROM libraries
              WHERE state <> 'active' AND coalesce(id = ANY(%(sight)s::uuid[]), true) ORDER BY id)
    ))::uuid AS era
    FROM progress
)
SELECT json_build_object(
    'era', era,
    'latest', (SELECT coalesce(max(revision), 0) FROM item_changes),
    'entries', ARRAY(
        SELECT json_build_array(revision, item_id, live)
        FROM item_changes, LATERAL (SELECT live, library_id FROM items WHERE id = item_id OFFSET 0) item
        WHERE (revision, item_id)
              > (CASE era WHEN %(era)s THEN %(revision)s::bigint ELSE -1 END, %(item_id)s::uuid)
          AND CASE
              WHEN library_id IS NULL THEN %(sight)s::uuid[] IS NULL
              ELSE library_id = ANY((SELECT active_libraries(%(sight)s::uuid[]))::uuid[])
          END
        ORDER BY revision, item_id
        LIMIT %(limit)s
    )
)
FROM present;
