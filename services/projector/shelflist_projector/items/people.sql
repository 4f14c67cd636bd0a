-- name: known
SELECT * FROM keyed_items WHERE key_id = ANY(%(keys)s::uuid[])
UNION ALL
SELECT alias.key_id, id, library_id, type, description
FROM person_aliases alias JOIN named_items ON named_items.id = alias.person_id
WHERE alias.key_id = ANY(%(keys)s::uuid[]);

-- name: insert
INSERT INTO named_items (id, key_id, library_id, type, description, people)
SELECT id, id, library_id, type, description::json, '[]' FROM {rows} person;

-- name: redescribe
ON CONFLICT (id) DO UPDATE SET description = excluded.description;

-- name: add_aliases
INSERT INTO person_aliases SELECT key::uuid, value::uuid FROM jsonb_each_text(%(aliases)s);
