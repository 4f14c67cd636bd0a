SELECT id AS subject_id, library_id, scope, audio_requests.input_key,
       jsonb_build_object(
           'node', live_files.node, 'location', location, 'request', request,
           'earlier_key', earlier.input_key, 'earlier', earlier.value
       ) AS spec,
       NULL AS blocked
FROM live_files
JOIN audio_requests ON file_id = id
LEFT JOIN results earlier ON (earlier.subject_id, earlier.job) = (id, 'fingerprint')
WHERE role = 'episode'
