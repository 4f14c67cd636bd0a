-- name: by_type
SELECT coalesce(json_object_agg(type, ids), '{}')
FROM (
    SELECT type, json_agg(id ORDER BY parent_id) AS ids
    FROM named_items WHERE id = ANY(%(ids)s::uuid[]) GROUP BY type
) found;

-- name: drafts
SELECT named.id, named.library_id, coalesce(named.regrouped_parent_id, named.parent_id) AS parent_id,
       named.type, named.description, named.people,
       (SELECT json_agg(json_build_object(
                   'source', source, 'description', description, 'people', people,
                   'language', layers.language, 'cleared', cleared, 'path', coalesce(path, '')
               ))
        FROM layers LEFT JOIN files ON files.id = layers.origin_id
        WHERE layers.item_id = named.id AND files.missing_since IS NULL) AS layers,
       coalesce(holdings.live, false) AS live, holdings.added_at,
       former.parent_id AS former_parent_id,
       CASE WHEN former.live THEN former.people END AS former_people
FROM named_items named
LEFT JOIN items former ON former.id = named.id
CROSS JOIN LATERAL (
    SELECT bool_or(live) AS live, min(added_at) AS added_at
    FROM (
        SELECT missing_since IS NULL AS live, added_at FROM item_files WHERE item_id = named.id
        UNION ALL
        SELECT live, added_at FROM items
        WHERE parent_id = named.id
          AND named.type IN ('season', 'show', 'album', 'book_series', 'comic_series')
    ) held
) holdings
WHERE named.id = ANY(%(ids)s::uuid[]);

-- name: upsert
WITH written AS (
    INSERT INTO items (
        id, library_id, parent_id, added_at, number, disc, year, live, type, title, sort_key,
        description, people, sources, translations, unidentified, words
    )
    SELECT * FROM jsonb_to_recordset(%(items)s) AS item (
        id uuid, library_id uuid, parent_id uuid, added_at timestamptz, number double precision,
        disc integer, year integer, live boolean, type text, title text, sort_key text,
        description jsonb, people uuid[], sources jsonb, translations jsonb, unidentified boolean,
        words tsvector
    )
    ON CONFLICT (id) DO UPDATE
    SET (parent_id, added_at, number, disc, year, live, title, sort_key, description, people,
         sources, translations, unidentified, words)
      = (excluded.parent_id, excluded.added_at, excluded.number, excluded.disc, excluded.year,
         excluded.live, excluded.title, excluded.sort_key, excluded.description, excluded.people,
         excluded.sources, excluded.translations, excluded.unidentified, excluded.words)
    WHERE (items.parent_id, items.added_at, items.live, items.description, items.people,
           items.sources, items.translations)
        IS DISTINCT FROM
          (excluded.parent_id, excluded.added_at, excluded.live, excluded.description,
           excluded.people, excluded.sources, excluded.translations)
    RETURNING id, words
), spelled AS (
    INSERT INTO vocabulary SELECT DISTINCT unnest(tsvector_to_array(words)) FROM written
    ON CONFLICT DO NOTHING
)
SELECT coalesce(json_agg(id), '[]') FROM written;

-- name: live_among
SELECT coalesce(json_agg(id), '[]') FROM items WHERE id = ANY(%(ids)s::uuid[]) AND live;

-- name: credited_among
SELECT coalesce(json_agg(DISTINCT person), '[]')
FROM items, unnest(people) AS person
WHERE live AND people <> '{}' AND people && %(ids)s::uuid[] AND person = ANY(%(ids)s::uuid[]);
