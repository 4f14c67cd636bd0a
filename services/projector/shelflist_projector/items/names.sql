-- name: known
SELECT coalesce(json_object_agg(key_id, id), '{}') FROM (
    SELECT key_id, id FROM named_items WHERE key_id = ANY(%(keys)s::uuid[])
    UNION ALL
    SELECT key_id, id FROM named_items WHERE id = ANY(%(keys)s::uuid[]) AND id <> key_id
) known;

-- name: layered
SELECT to_json(ARRAY(SELECT item_id FROM layers WHERE item_id = ANY(%(ids)s::uuid[])));

-- name: upsert
INSERT INTO named_items (id, key_id, library_id, parent_id, type, description, people)
SELECT * FROM jsonb_to_recordset(%(items)s) AS item (
    id uuid, key_id uuid, library_id uuid, parent_id uuid, type text, description jsonb, people uuid[]
)
ON CONFLICT (id) DO UPDATE
SET parent_id = excluded.parent_id, description = excluded.description, people = excluded.people
WHERE (named_items.parent_id, named_items.description, named_items.people)
    IS DISTINCT FROM (excluded.parent_id, excluded.description, excluded.people);
