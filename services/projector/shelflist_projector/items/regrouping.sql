-- name: homes
SELECT id, description AS name FROM named_items WHERE id = ANY(%(ids)s::uuid[]);

-- name: on_shelves
SELECT to_json(ARRAY(SELECT item_id FROM shelved_items WHERE shelf_id = ANY(%(ids)s::uuid[])));

-- name: shelve
WITH move AS (
    SELECT item_id, shelf_id FROM {rows} move
), removed AS (
    DELETE FROM shelved_items
    WHERE item_id = ANY(ARRAY(SELECT item_id FROM move WHERE shelf_id IS NULL))
)
INSERT INTO shelved_items SELECT * FROM move WHERE shelf_id IS NOT NULL
ON CONFLICT (item_id) DO UPDATE SET shelf_id = excluded.shelf_id;

-- name: name_groups
INSERT INTO named_items (id, key_id, library_id, type, description, people)
SELECT id, id, library_id, type, description, people
FROM json_to_recordset(%(groups)s) AS derived (id uuid, library_id uuid, type text, name json),
     json_to_record(derived.name) AS name (description json, people json)
ON CONFLICT (id) DO UPDATE SET description = excluded.description, people = excluded.people;

-- name: set_parents
UPDATE named_items SET regrouped_parent_id = move.value::uuid
FROM jsonb_each_text(%(moves)s) AS move
WHERE id = move.key::uuid;
