-- name: drafts
SELECT id, library_id, type, description, people, parent_id, regrouped_parent_id,
       CASE WHEN type IN ('track', 'book', 'comic_volume')
            THEN (SELECT shelf_id FROM shelved_items WHERE item_id = named.id)
       END AS shelf_id,
       ARRAY(
           SELECT json_build_array(source, description, people, layers.language, cleared, coalesce(path, ''))
           FROM layers LEFT JOIN files ON files.id = layers.origin_id
           WHERE layers.item_id = named.id AND files.missing_since IS NULL
       ) AS layers,
       coalesce(holdings.live, false) AS live, holdings.added_at,
       (SELECT json_build_array(parent_id, live, added_at, people) FROM items WHERE id = named.id) AS former
FROM named_items named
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
WHERE id = ANY(%(ids)s::uuid[]);
