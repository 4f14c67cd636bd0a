-- name: by_id
SELECT id, library_id, type, title, year FROM items WHERE id = %(id)s AND live;

-- name: by_title
SELECT id, library_id, type, title, year FROM items
WHERE live AND lower(%(title)s::text COLLATE "und-x-icu") IN (
    lower(title COLLATE "und-x-icu"), lower(title COLLATE "und-x-icu") || ' (' || year || ')'
)
ORDER BY type, year, id;

-- name: at_path
WITH held AS (
    SELECT item_id, path FROM files
    WHERE directory_id = %(id)s AND tree IN (%(tree)s, '') AND missing_since IS NULL
      AND (path = %(path)s OR starts_with(path, %(path)s || '/'))
)
SELECT DISTINCT it.id, it.library_id, it.type, it.title, it.year
FROM held
JOIN items item ON item.id = held.item_id
LEFT JOIN items parent ON parent.id = item.parent_id AND parent.type <> 'book_series'
LEFT JOIN items top ON top.id = parent.parent_id AND strpos(%(path)s, '/') = 0
JOIN items it ON it.id = CASE
    WHEN held.path = %(path)s THEN item.id
    WHEN item.type = 'season' AND strpos(%(path)s, '/') > 0 THEN item.id
    ELSE coalesce(top.id, parent.id, item.id)
END
ORDER BY it.title, it.id;

-- name: pictures
SELECT image_id, role, source FROM images WHERE item_id = %(id)s ORDER BY role, rank, image_id;

-- name: trees
SELECT coalesce(json_agg(json_build_array(library_id, directory_id, tree)), '[]')
FROM (
    SELECT DISTINCT library_id, directory_id, tree
    FROM item_family(%(id)s) family
    JOIN item_files ON item_files.item_id = family.id
    JOIN files ON files.id = item_files.file_id
    WHERE files.missing_since IS NULL
) trees;
