-- name: pictured
SELECT to_json(ARRAY(SELECT item_id FROM artwork WHERE image_id = ANY(%(ids)s::uuid[])));
