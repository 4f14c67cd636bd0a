-- Keyed on the picture rather than the file, so an edit of flags or titles keeps the crop.
SELECT id AS subject_id, library_id, scope,
       CASE WHEN can_sample THEN concat_ws(':', probe ->> 'picture_signature', force) ELSE 'none' END
           AS input_key,
       jsonb_build_object(
           'node', node, 'location', location,
           'duration_ms', CASE WHEN can_sample THEN probe -> 'duration_ms' END
       ) AS spec,
       NULL AS blocked
FROM probed_videos video, LATERAL (SELECT probe ?& ARRAY['picture_signature', 'duration_ms']) AS it (can_sample)
-- With nothing to sample, the job only withdraws what it said of the file's former contents.
WHERE can_sample OR EXISTS (SELECT FROM results WHERE (subject_id, job) = (video.id, 'crop'))
