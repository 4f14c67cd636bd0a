-- name: by_type
SELECT coalesce(json_object_agg(type, ids), '{}')
FROM (
    SELECT type, json_agg(id ORDER BY parent_id) AS ids
    FROM named_items WHERE id = ANY(%(ids)s::uuid[]) GROUP BY type
) found;

-- name: insert
INSERT INTO items (
    id, library_id, parent_id, added_at, number, disc, year, live, type, title, sort_key,
    unidentified, words, description, sources, translations, people
)
SELECT id, library_id, parent_id, added_at, number, disc, year, live, type, title, sort_key,
       unidentified, words::tsvector, description::jsonb, sources::json, translations::json,
       ('{' || btrim(people, '[]') || '}')::uuid[]
FROM {rows} item;

-- name: replace
ON CONFLICT (id) DO UPDATE
SET (parent_id, added_at, number, disc, year, live, title, sort_key, description, people,
     sources, translations, unidentified, words)
  = (excluded.parent_id, excluded.added_at, excluded.number, excluded.disc, excluded.year,
     excluded.live, excluded.title, excluded.sort_key, excluded.description, excluded.people,
     excluded.sources, excluded.translations, excluded.unidentified, excluded.words)
WHERE (items.parent_id, items.added_at, items.live, items.description, items.people,
       items.sources::text, items.translations::text)
    IS DISTINCT FROM
      (excluded.parent_id, excluded.added_at, excluded.live, excluded.description,
       excluded.people, excluded.sources::text, excluded.translations::text);

-- name: add_words
INSERT INTO vocabulary SELECT string_to_table(%(words)s, ' ') ON CONFLICT DO NOTHING;

-- name: not_yet_live
SELECT to_json(ARRAY(
    SELECT unnest(%(ids)s::uuid[]) EXCEPT SELECT id FROM items WHERE id = ANY(%(ids)s::uuid[]) AND live
));

-- name: credited_among
SELECT coalesce(json_agg(DISTINCT person), '[]')
FROM items, unnest(people) AS person
WHERE live AND people <> '{}' AND people && %(ids)s::uuid[] AND person = ANY(%(ids)s::uuid[]);
