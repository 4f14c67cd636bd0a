-- A request for audio that the file no longer has, or for what is no longer an episode, is answered
-- with nothing. That withdraws the earlier answer, or failure.
SELECT id AS subject_id, library_id, scope,
       CASE WHEN applies THEN '' ELSE 'none:' END || audio_requests.input_key AS input_key,
       jsonb_build_object(
           'node', live_files.node, 'location', location,
           'request', CASE WHEN applies THEN request ELSE request || '{"spans": []}' END,
           'earlier_key', earlier.input_key, 'earlier', earlier.value
       ) AS spec,
       NULL AS blocked
FROM live_files
JOIN audio_requests ON file_id = id
LEFT JOIN results earlier ON (earlier.subject_id, earlier.job) = (id, 'fingerprint')
LEFT JOIN results probe ON (probe.subject_id, probe.job) = (id, 'probe')
CROSS JOIN LATERAL (
    SELECT role = 'episode' AND starts_with(request ->> 'audio', probe.value ->> 'audio_signature')
) AS it (applies)
