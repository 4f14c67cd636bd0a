-- name: wanted
SELECT to_json(ARRAY(
    SELECT artifact
    FROM (
        SELECT subject_id AS origin_id, unnest(artifacts) AS artifact FROM results
        UNION ALL
        SELECT origin_id, artifact FROM artwork
    ) named
    LEFT JOIN files ON files.id = origin_id
    WHERE missing_since IS NULL OR missing_since > %(swept_after)s
));

-- name: promised
SELECT to_json(ARRAY(SELECT unnest(artifacts) FROM results WHERE node = %(node)s AND input_key <> ''));

-- name: withdrawn
SELECT to_json(ARRAY(
    SELECT artifact FROM withdrawn_artifacts withdrawn
    WHERE node = %(node)s
      AND NOT EXISTS (SELECT FROM artwork WHERE image_id = split_part(withdrawn.artifact, '.', 1)::uuid)
));
