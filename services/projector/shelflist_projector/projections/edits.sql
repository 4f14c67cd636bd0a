-- name: edits
SELECT description, cleared FROM layers WHERE origin_id = %(id)s AND source = 'edit';

-- name: choose_artwork
INSERT INTO chosen_artwork VALUES (%(id)s, %(role)s, %(image_id)s)
ON CONFLICT (item_id, role) DO UPDATE SET image_id = excluded.image_id;

-- name: unchoose_artwork
DELETE FROM chosen_artwork WHERE item_id = %(id)s AND role = %(role)s;

-- name: force
-- Raising the counts reopens every gap. Forgetting the digests makes the next walk reread sidecars.
WITH forced AS (
    SELECT id FROM named_items WHERE %(item_id)s::uuid IS NULL AND library_id = %(library_id)s
    UNION
    SELECT id FROM item_family(%(item_id)s::uuid)
), forced_items AS (
    UPDATE named_items SET force = force + 1 WHERE id IN (SELECT id FROM forced)
), forced_files AS (
    UPDATE files SET force = force + 1, reading = 0
    WHERE id IN (SELECT file_id FROM item_files WHERE item_id IN (SELECT id FROM forced))
    RETURNING directory_id, tree
)
UPDATE trees SET digest = NULL
WHERE (directory_id, name) IN (SELECT directory_id, tree FROM forced_files);
