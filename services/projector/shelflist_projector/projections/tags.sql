-- name: items_of_files
SELECT coalesce(json_object_agg(id, item_id), '{}')
FROM files WHERE id = ANY(%(ids)s::uuid[]) AND item_id IS NOT NULL;
