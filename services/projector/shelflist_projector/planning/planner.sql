-- name: directory_nodes
SELECT coalesce(json_object_agg(id, node), '{}') FROM directories;

-- name: helpers
SELECT coalesce(json_agg(json_build_array(job, directory_id, helper)), '[]') FROM loans;

-- name: related
-- Changed items with their ancestors, by type, and those items' files, by kind.
WITH changed AS (
    SELECT id, type, parent_id FROM items WHERE id = ANY(%(ids)s::uuid[])
), parents AS (
    SELECT id, type, parent_id FROM items WHERE id = ANY(ARRAY(SELECT DISTINCT parent_id FROM changed))
), related AS (
    SELECT id, type FROM changed
    UNION ALL
    SELECT id, type FROM parents
    UNION ALL
    SELECT id, type FROM items WHERE id = ANY(ARRAY(SELECT DISTINCT parent_id FROM parents))
    UNION ALL
    SELECT id, kind FROM files WHERE item_id = ANY(%(ids)s::uuid[])
    UNION ALL
    SELECT file_id, 'video' FROM further_episodes WHERE item_id = ANY(%(ids)s::uuid[])
)
SELECT coalesce(json_object_agg(type, ids), '{}')
FROM (SELECT type, json_agg(id) AS ids FROM related GROUP BY type) kinds;
