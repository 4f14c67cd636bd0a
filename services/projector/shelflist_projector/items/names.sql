-- name: known
SELECT coalesce(json_object_agg(key_id, id), '{}') FROM (
    SELECT key_id, id FROM named_items WHERE id = ANY(%(keys)s::uuid[])
    UNION ALL
    SELECT key_id, id FROM named_items WHERE key_id = ANY(%(keys)s::uuid[]) AND key_id <> id
) known;

-- name: edited
SELECT to_json(ARRAY(SELECT item_id FROM layers WHERE source = 'edit' AND item_id = ANY(%(ids)s::uuid[])));

-- name: insert
INSERT INTO named_items (id, key_id, library_id, parent_id, type, description, people)
SELECT id, key_id, library_id, parent_id, type, description::json, people::json FROM {rows} item;

-- name: redescribe
ON CONFLICT (id) DO UPDATE
SET parent_id = excluded.parent_id, description = excluded.description, people = excluded.people
WHERE (named_items.parent_id, named_items.description::text, named_items.people::text)
    IS DISTINCT FROM (excluded.parent_id, excluded.description::text, excluded.people::text);
