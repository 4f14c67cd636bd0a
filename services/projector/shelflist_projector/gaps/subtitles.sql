-- The tracks that can be read now are ordered together. Once they are done, the file stays a
-- blocked gap for as long as others wait for a Tesseract model. What has been extracted from this
-- revision of a file is kept when an option is narrowed or a model is removed.
SELECT video.id AS subject_id, video.library_id, scope,
       CASE WHEN state.is_due THEN concat_ws(':', revision, md5(tracks.readable::text))
            WHEN tracks.awaited IS NOT NULL THEN 'blocked'
            ELSE substring(result.input_key FROM ':(.*)') END AS input_key,
       jsonb_build_object('node', video.node, 'location', location, 'size', size, 'tracks', tracks.readable) AS spec,
       CASE WHEN NOT state.is_due AND tracks.awaited IS NOT NULL THEN format(
           'picture subtitles need Tesseract with its model %%s on node %%s. Install it with: '
           'apt-get install tesseract-ocr tesseract-ocr-%%s (macOS: brew install tesseract-lang)',
           tracks.awaited, video.node, replace(tracks.awaited, '_', '-')
       ) END AS blocked
FROM probed_videos video
JOIN libraries ON libraries.id = video.library_id
LEFT JOIN results result ON result.subject_id = video.id AND result.job = 'subtitles'
CROSS JOIN LATERAL (SELECT result.input_key LIKE '%%:' || revision || ':%%' AS is_current) earlier
CROSS JOIN LATERAL (
    SELECT coalesce(jsonb_agg(jsonb_build_object(
               'index', index, 'language', stream.language, 'is_bitmap', is_bitmap, 'model', model
           ) ORDER BY index) FILTER (WHERE installed IS NOT false), '[]') AS readable,
           bool_or(installed IS NOT false AND NOT is_done) AS any_new,
           min(model) FILTER (WHERE NOT installed AND NOT is_done) AS awaited
    FROM jsonb_to_recordset(probe -> 'streams') AS stream (index integer, type text, codec text, language text)
    CROSS JOIN LATERAL (
        SELECT codec IN ('hdmv_pgs_subtitle', 'dvd_subtitle', 'dvb_subtitle', 'xsub') AS is_bitmap,
               (is_current AND result.value -> 'tracks' @> jsonb_build_array(jsonb_build_object('index', index)))
                   IS true AS is_done
    ) track
    LEFT JOIN LATERAL (
        SELECT model, installed FROM ocr_languages known
        WHERE is_bitmap AND known.node = video.node
          AND starts_with(coalesce(stream.language, 'en') || '-', known.language || '-')
        ORDER BY length(known.language) DESC
        LIMIT 1
    ) ocr ON true
    WHERE stream.type = 'subtitle' AND codec IS NOT NULL
      AND (options -> 'extract_subtitles')::boolean
      AND (options -> 'subtitle_languages' = '[]' OR stream.language IS NULL OR EXISTS (
          SELECT FROM jsonb_array_elements_text(options -> 'subtitle_languages') chosen
          WHERE split_part(chosen, '-', 1) = split_part(stream.language, '-', 1)
      ))
) tracks
-- A changed file is due even with nothing to read, so that its former tracks go.
CROSS JOIN LATERAL (SELECT (tracks.any_new OR NOT is_current) IS true AS is_due) state
WHERE state.is_due OR tracks.awaited IS NOT NULL OR is_current
