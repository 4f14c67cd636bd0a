SELECT id AS subject_id, library_id, scope,
       concat_ws(':', probe ->> 'picture_signature', force, role, slices.wanted,
                 md5(slices.further_items || cut.chapters::text)) AS input_key,
       jsonb_build_object(
           'node', node, 'location', location, 'duration_ms', coalesce(probe -> 'duration_ms', '0'),
           'chapters', cut.chapters, 'slice_count', slices.count, 'wanted', coalesce(slices.wanted, '{}')
       ) AS spec,
       NULL AS blocked
FROM probed_videos video
CROSS JOIN LATERAL (
    SELECT role IN ('feature', 'episode') AND coalesce(part, 1) = 1
           AND probe ?& ARRAY['picture_signature', 'duration_ms']
) AS it (can_sample)
CROSS JOIN LATERAL (
    SELECT count(*),
           string_agg(item_id::text, ',' ORDER BY ordinal) FILTER (WHERE ordinal > 0) AS further_items,
           array_agg(ordinal ORDER BY ordinal) FILTER (WHERE can_sample AND NOT EXISTS (
               SELECT FROM files art
               WHERE art.item_id = slice.item_id AND art.kind = 'image' AND art.missing_since IS NULL
                 AND (art.role = 'fanart' OR video.role = 'episode' AND art.role IN ('thumb', 'landscape'))
           )) AS wanted
    FROM item_files slice WHERE file_id = video.id
) slices
CROSS JOIN LATERAL (
    SELECT CASE WHEN slices.count > 1 AND probe ? 'chapters' THEN probe -> 'chapters' ELSE '[]' END AS chapters
) cut
-- With none wanted, the job only withdraws its failure, or stills that are no longer this file's to give.
WHERE slices.wanted IS NOT NULL OR EXISTS (
    SELECT FROM results WHERE (subject_id, job) = (video.id, 'stills') AND (error IS NOT NULL OR NOT can_sample)
)
