-- name: holdings
SELECT EXISTS (SELECT FROM runs WHERE id = %(run_id)s AND finished_at IS NULL) AS run_is_open,
       (SELECT count(*) FROM files
        WHERE directory_id = %(id)s AND missing_since IS NULL AND kind <> 'ledger') AS files,
       (SELECT coalesce(json_object_agg(name, digest), '{}')
        FROM trees WHERE directory_id = %(id)s) AS digests;

-- name: in_trees
SELECT id, directory_id, path, size, mtime_ns, inode, reading, kind, missing_since IS NULL AS live,
       (SELECT key_id FROM named_items WHERE id = item_id) AS key_id
FROM files
WHERE directory_id = %(id)s AND tree = ANY(%(trees)s::text[])
ORDER BY missing_since NULLS LAST;

-- name: marks
SELECT coalesce(json_agg(json_build_array(size, mtime_ns, split_part(path, '/', -1))), '[]')
FROM files WHERE library_id = %(id)s AND kind IN ('video', 'audio', 'document');

-- name: lookalikes
WITH wanted AS (
    SELECT * FROM jsonb_to_recordset(%(wanted)s) AS file (size bigint, mtime_ns bigint, name text)
)
SELECT files.id, directory_id, path, size, mtime_ns, inode, reading, kind,
       coalesce(node, '') AS node, coalesce(root, '') AS root,  -- Its root may have been dropped.
       missing_since IS NULL AS live,
       (SELECT key_id FROM named_items WHERE id = item_id) AS key_id
FROM files LEFT JOIN directories ON directories.id = files.directory_id
WHERE files.library_id = %(id)s
  AND ((size, mtime_ns) IN (SELECT size, mtime_ns FROM wanted)
       OR (size, split_part(path, '/', -1)) IN (SELECT size, name FROM wanted));

-- name: ancestors
WITH RECURSIVE lineage AS (
    SELECT file_id, item_id AS id, ordinal FROM item_files WHERE file_id = ANY(%(ids)s::uuid[])
    UNION
    SELECT file_id, parent_id, 0 FROM lineage JOIN named_items USING (id) WHERE parent_id IS NOT NULL
)
SELECT file_id, id, key_id, type, ordinal FROM lineage JOIN named_items USING (id);

-- name: beneath
WITH RECURSIVE family AS (
    SELECT id AS top, id FROM unnest(%(ids)s::uuid[]) AS id
    UNION ALL
    SELECT top, child.id FROM family JOIN named_items child ON child.parent_id = family.id
)
SELECT coalesce(json_object_agg(top, file_ids), '{}')
FROM (
    SELECT top, json_agg(file_id) AS file_ids
    FROM family JOIN item_files ON item_id = family.id
    WHERE missing_since IS NULL
    GROUP BY top
) held;
