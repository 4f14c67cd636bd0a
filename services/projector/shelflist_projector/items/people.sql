-- name: known
SELECT coalesce(json_agg(json_build_array(key, json_build_object(
    'id', id, 'library_id', library_id, 'type', type, 'description', description
))), '[]')
FROM (
    SELECT key_id AS key, * FROM named_items WHERE key_id = ANY(%(keys)s::uuid[])
    UNION ALL
    SELECT alias.key_id, named_items.*
    FROM person_aliases alias JOIN named_items ON named_items.id = alias.person_id
    WHERE alias.key_id = ANY(%(keys)s::uuid[])
) known;

-- name: upsert
INSERT INTO named_items (id, key_id, library_id, type, description, people)
SELECT id, id, library_id, type, description, '{}'
FROM jsonb_to_recordset(%(people)s) AS person (id uuid, library_id uuid, type text, description jsonb)
ON CONFLICT (id) DO UPDATE SET description = excluded.description;

-- name: add_aliases
INSERT INTO person_aliases SELECT key::uuid, value::uuid FROM jsonb_each_text(%(aliases)s);
