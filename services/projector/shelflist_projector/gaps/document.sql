SELECT id AS subject_id, library_id, scope, revision || ':' || role AS input_key,
       jsonb_build_object('node', node, 'location', location, 'is_comic', role = 'volume') AS spec,
       NULL AS blocked
FROM live_files
WHERE kind = 'document' AND role IN ('book', 'volume')
