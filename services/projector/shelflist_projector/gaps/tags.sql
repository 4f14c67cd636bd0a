-- The same tags say one thing of a track and another of an audiobook.
SELECT id AS subject_id, library_id, scope, revision || ':' || role AS input_key,
       jsonb_build_object('node', node, 'location', location, 'role', role) AS spec,
       NULL AS blocked
FROM live_files
WHERE kind = 'audio' AND role IN ('track', 'book', 'chapter')
