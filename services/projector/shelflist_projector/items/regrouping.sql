-- name: stored
-- Books, and the tracks and comics that have tags or had them.
SELECT named.id, named.library_id, named.type, named.regrouped_parent_id, shelved.shelf_id,
       known.layers,
       CASE WHEN named.parent_id IS NULL THEN regexp_replace(known.path, '[^/]*$', '') END AS folder,
       (SELECT json_build_object('id', home.id, 'name', home.description)
        FROM named_items home WHERE home.id = named.parent_id) AS home,
       CASE WHEN named.type = 'book'
             AND EXISTS (SELECT FROM files WHERE item_id = named.id AND missing_since IS NULL)
            THEN json_build_object(
                'source', 'name', 'description', named.description, 'people', named.people)
       END AS name
FROM named_items named
LEFT JOIN shelved_items shelved ON shelved.item_id = named.id
CROSS JOIN LATERAL (
    SELECT min(path) AS path,
           json_agg(json_build_object(
               'source', source, 'description', description, 'people', people, 'cleared', cleared,
               'path', coalesce(path, '')
           )) AS layers
    FROM layers LEFT JOIN files ON files.id = layers.origin_id
    WHERE layers.item_id = named.id AND files.missing_since IS NULL AND layers.language = ''
      AND (source = 'tags' OR named.type = 'book' AND source <> 'title')
) known
WHERE named.id = ANY(%(ids)s::uuid[])
  AND named.type IN ('track', 'book', 'comic_volume')
  AND (named.type = 'book' OR known.layers IS NOT NULL OR shelved.shelf_id IS NOT NULL);

-- name: on_shelves
SELECT to_json(ARRAY(SELECT item_id FROM shelved_items WHERE shelf_id = ANY(%(ids)s::uuid[])));

-- name: shelve
WITH move AS (
    SELECT key::uuid AS item_id, value::uuid AS shelf_id FROM jsonb_each_text(%(moves)s)
), removed AS (
    DELETE FROM shelved_items
    WHERE item_id = ANY(ARRAY(SELECT item_id FROM move WHERE shelf_id IS NULL))
)
INSERT INTO shelved_items SELECT * FROM move WHERE shelf_id IS NOT NULL
ON CONFLICT (item_id) DO UPDATE SET shelf_id = excluded.shelf_id;

-- name: name_groups
INSERT INTO named_items (id, key_id, library_id, type, description, people)
SELECT id, id, library_id, type, description, people
FROM jsonb_to_recordset(%(groups)s) AS derived (id uuid, library_id uuid, type text, name jsonb),
     jsonb_to_record(derived.name) AS name (description jsonb, people uuid[])
ON CONFLICT (id) DO UPDATE SET description = excluded.description, people = excluded.people;

-- name: set_parents
UPDATE named_items SET regrouped_parent_id = move.value::uuid
FROM jsonb_each_text(%(moves)s) AS move
WHERE id = move.key::uuid;
