-- name: episodes
-- With a file's place given, that file's episodes; otherwise those at or beneath the item.
WITH chosen AS (
    SELECT id AS file_id, NULL::uuid AS item_id FROM files
    WHERE directory_id = %(directory_id)s::uuid AND tree IN (split_part(%(path)s, '/', 1), '')
      AND path = %(path)s
    UNION ALL
    SELECT file_id, item_id
    FROM item_family(%(item_id)s::uuid) family JOIN item_files ON item_id = family.id
)
SELECT file.library_id, file.id AS file_id, path, ordinal, episode.number,
       probe.value -> 'duration_ms' AS duration_ms,
       coalesce((
           SELECT json_agg(segments ORDER BY start_ms) FROM segments
           WHERE (file_id, episode_id) = (file.id, episode.id)
       ), '[]') AS segments
FROM chosen
JOIN live_files file ON file.id = chosen.file_id AND kind = 'video' AND role = 'episode'
JOIN item_files held ON held.file_id = file.id AND coalesce(held.item_id = chosen.item_id, true)
JOIN items episode ON episode.id = held.item_id
LEFT JOIN results probe ON (subject_id, job) = (file.id, 'probe')
ORDER BY path, file.id, ordinal;

-- name: search
SELECT intro_within_seconds, language FROM segment_searches WHERE show_id = %(show_id)s;

-- name: languages
SELECT to_json(ARRAY(
    SELECT DISTINCT language
    FROM item_family(%(show_id)s) family
    JOIN item_files ON item_id = family.id AND missing_since IS NULL
    JOIN results ON (subject_id, job) = (file_id, 'probe'),
         jsonb_to_recordset(value -> 'streams') AS stream (type text, language text)
    WHERE type = 'audio' AND language IS NOT NULL
    ORDER BY language
));
