-- name: failed
SELECT libraries.name AS library, path, string_agg(DISTINCT failure.error, ' ') AS reason,
       (SELECT id FROM items WHERE id = files.item_id AND live) AS item_id
FROM (
    SELECT id, error FROM files WHERE error IS NOT NULL
    UNION ALL
    SELECT file_id, error FROM file_errors
) failure
JOIN files USING (id)
JOIN libraries ON libraries.id = library_id AND libraries.state = 'active'
WHERE missing_since IS NULL
GROUP BY libraries.name, files.id
ORDER BY library, path
LIMIT %(limit)s OFFSET %(offset)s;

-- name: skipped
SELECT DISTINCT libraries.name AS library, skip.path, skip.reason
FROM trees
CROSS JOIN jsonb_to_recordset(skipped) AS skip (path text, reason text)
JOIN directories ON directories.id = directory_id
JOIN libraries ON libraries.id = library_id AND libraries.state = 'active'
ORDER BY library, path
LIMIT %(limit)s OFFSET %(offset)s;

-- name: count
SELECT to_json(count(*)) FROM ({rows}) troubles;
