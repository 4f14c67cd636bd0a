-- name: titles
SELECT coalesce(json_object_agg(library_id, counts), '{}')
FROM (
    SELECT library_id, count(*) AS titles, count(*) FILTER (WHERE unidentified) AS unidentified
    FROM items WHERE live AND type IN ('movie', 'show', 'album', 'book', 'comic_series')
    GROUP BY library_id
) titled
LEFT JOIN (SELECT library_id, count(*) AS waiting FROM waiting_items GROUP BY library_id) waits
    USING (library_id)
CROSS JOIN LATERAL (SELECT titles, unidentified, coalesce(waiting, 0) AS waiting) counts;

-- name: skipped
SELECT * FROM skipped_facts ORDER BY position DESC LIMIT 20;
