-- name: drop_layers
WITH dropped AS (
    DELETE FROM layers
    WHERE origin_id = ANY(%(origins)s::uuid[]) AND source = ANY(%(sources)s::text[])
    RETURNING item_id
)
SELECT coalesce(json_agg(item_id), '[]') FROM dropped;

-- name: add_layers
INSERT INTO layers
SELECT item_id, origin_id, source, language, description::json, people::json, cleared::json
FROM {rows} layer
ON CONFLICT DO NOTHING;

-- name: drop_artwork
WITH dropped AS (
    DELETE FROM artwork
    WHERE origin_id = ANY(%(origins)s::uuid[]) AND source = ANY(%(sources)s::text[])
    RETURNING *
)
SELECT coalesce(json_agg(dropped), '[]') FROM dropped;

-- name: add_artwork
INSERT INTO artwork (image_id, item_id, origin_id, source, role, node, artifact)
SELECT split_part(artifact, '.', 1)::uuid, * FROM jsonb_to_recordset(%(artwork)s)
    AS picture (item_id uuid, origin_id uuid, source text, role text, node text, artifact text)
ON CONFLICT DO NOTHING;
