-- name: wanted
WITH RECURSIVE recently_swept AS (
    SELECT item_id AS id FROM item_files WHERE missing_since > %(swept_after)s
    UNION
    SELECT unnest(people || parent_id) FROM recently_swept JOIN items USING (id)
)
SELECT to_json(ARRAY(
    SELECT artifact
    FROM (
        SELECT subject_id AS origin_id, unnest(artifacts) AS artifact FROM results
        UNION ALL
        SELECT origin_id, artifact FROM artwork
        UNION ALL
        SELECT item_id, artifact FROM downloads
    ) named
    LEFT JOIN files ON files.id = origin_id
    LEFT JOIN items ON items.id = origin_id
    LEFT JOIN recently_swept ON recently_swept.id = origin_id
    WHERE coalesce(missing_since > %(swept_after)s, items.live, true) OR recently_swept.id IS NOT NULL
));

-- name: promised
SELECT to_json(ARRAY(SELECT unnest(artifacts) FROM results WHERE node = %(node)s AND input_key <> ''));

-- name: withdrawn
SELECT to_json(ARRAY(
    SELECT artifact FROM withdrawn_artifacts withdrawn
    WHERE NOT EXISTS (SELECT FROM artwork WHERE image_id = split_part(withdrawn.artifact, '.', 1)::uuid)
));
