-- name: libraries
SELECT libraries.*, (
    SELECT coalesce(json_agg(directory ORDER BY node, root), '[]')
    FROM (
        SELECT id, node, root,
               EXISTS (SELECT FROM runs WHERE directory_id = d.id AND finished_at IS NULL) AS walking,
               (SELECT to_json(runs) FROM runs
                WHERE directory_id = d.id AND finished_at IS NOT NULL
                ORDER BY position DESC LIMIT 1) AS last_run,
               (SELECT to_json(runs) FROM runs
                WHERE directory_id = d.id AND finished_at IS NOT NULL AND folder = ''
                ORDER BY position DESC LIMIT 1) AS last_full_run
        FROM directories d
        WHERE library_id = libraries.id
    ) directory
) AS directories
FROM libraries
WHERE state <> 'departed'
ORDER BY name, type;

-- name: runs
SELECT * FROM runs WHERE id = ANY(%(ids)s::uuid[]) ORDER BY position;

-- name: nodes
SELECT coalesce(json_agg(name ORDER BY name), '[]') FROM nodes;

-- name: sample
SELECT to_json(ARRAY(
    SELECT json_build_array(path, size) FROM files
    WHERE directory_id = %(id)s AND missing_since IS NULL AND kind IN ('video', 'audio', 'document')
    ORDER BY id LIMIT %(count)s
));
