-- Keyed on the picture rather than the file, so an edit of flags or titles keeps the crop.
SELECT id AS subject_id, library_id, scope,
       concat_ws(':', probe ->> 'picture_signature', force) AS input_key,
       jsonb_build_object('node', node, 'location', location, 'duration_ms', probe -> 'duration_ms') AS spec,
       NULL AS blocked
FROM probed_videos
WHERE probe ?& ARRAY['picture_signature', 'duration_ms']
