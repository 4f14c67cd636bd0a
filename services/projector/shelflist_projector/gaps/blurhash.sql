SELECT id AS subject_id, library_id, scope, revision AS input_key,
       jsonb_build_object('node', node, 'location', location) AS spec,
       NULL AS blocked
FROM live_files
WHERE kind = 'image'
