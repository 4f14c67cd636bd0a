-- name: as_artwork
SELECT slice.item_id, still.file_id AS origin_id, %(source)s::text AS source, still.node, still.artifact,
       CASE files.role WHEN 'episode' THEN 'thumb' ELSE 'fanart' END AS role
FROM jsonb_to_recordset(%(stills)s) AS still (file_id uuid, ordinal integer, node text, artifact text)
JOIN files ON files.id = still.file_id
CROSS JOIN LATERAL (
    SELECT item_id FROM item_files WHERE file_id = still.file_id AND ordinal = still.ordinal LIMIT 1
) slice
WHERE slice.item_id IS NOT NULL;

-- name: forget
DELETE FROM results WHERE subject_id = ANY(%(ids)s::uuid[]) AND job = ANY(%(jobs)s::text[]);

-- name: note_models
INSERT INTO ocr_languages (node, language, model, installed)
SELECT %(node)s, key, value, value = ANY(%(installed)s::text[]) FROM jsonb_each_text(%(known)s)
ON CONFLICT (node, language) DO UPDATE SET installed = excluded.installed;
