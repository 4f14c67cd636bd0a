-- name: open_orders
SELECT orders.id, orders.library_id, job, scope, sent_as,
       coalesce(directories.node, substring(scope FROM '^node-(.*)')) AS node
FROM orders LEFT JOIN directories ON directories.id::text = scope
WHERE orders.library_id = %(id)s
ORDER BY job, scope, sent_as;

-- name: row_ids
SELECT id FROM (
    SELECT id, 0 AS turn FROM files WHERE library_id = %(id)s
    UNION ALL
    SELECT id, CASE WHEN type IN ('artist', 'author', 'person') THEN 4
                    WHEN type = 'show' THEN 3
                    WHEN type IN ('season', 'album', 'book_series', 'comic_series') THEN 2
                    ELSE 1 END
    FROM named_items WHERE library_id = %(id)s
    UNION ALL
    SELECT id, 5 FROM runs WHERE library_id = %(id)s
) held
ORDER BY turn, id;
