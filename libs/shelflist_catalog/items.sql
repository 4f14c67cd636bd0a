-- name: items
-- OFFSET 0, here and below, keeps a lookup by key a lookup whatever the statistics say.
SELECT id, library_id, parent_id, type, title, added_at, unidentified, sources, translations,
       {details}
FROM unnest(%(ids)s::uuid[]) AS wanted (wanted_id),
     LATERAL (SELECT * FROM items WHERE id = wanted_id OFFSET 0) items
WHERE {visible};

-- name: no_credits
description - 'credits' AS description;

-- name: credits
description, ARRAY(
    SELECT json_build_array(person, coalesce((SELECT title FROM items it WHERE it.id = person), ''))
    FROM unnest(people) WITH ORDINALITY AS credited (person, place) ORDER BY place
) AS people;

-- name: candidates
ARRAY(
    SELECT jsonb_array_elements(candidates) FROM open_choices WHERE item_id = items.id
) AS candidates;

-- name: images
ARRAY(
    SELECT json_build_object(
               'id', image_id, 'role', shown.role, 'source', source,
               'blurhash', value -> 'blurhash', 'width', value -> 'width', 'height', value -> 'height'
           )
    FROM (SELECT * FROM images WHERE item_id = items.id OFFSET 0) image
    CROSS JOIN LATERAL (
        SELECT role, 0 AS rank FROM chosen_artwork chosen
        WHERE (chosen.item_id, chosen.image_id) = (items.id, image.image_id) AND chosen.role <> image.role
        UNION ALL
        SELECT image.role, CASE WHEN image.image_id = (
            SELECT image_id FROM chosen_artwork chosen
            WHERE (chosen.item_id, chosen.role) = (items.id, image.role)
        ) THEN 0 ELSE image.rank END
    ) shown
    LEFT JOIN LATERAL (
        SELECT value, error FROM results
        WHERE subject_id = image.image_id
          AND job = CASE source WHEN 'local' THEN 'blurhash' ELSE 'cache_blurhash' END
        OFFSET 0
    ) hashed ON true
    WHERE hashed.error IS NULL
    ORDER BY shown.role <> 'poster', shown.role, shown.rank, image_id
) AS pictures;

-- name: files
SELECT coalesce(json_object_agg(holder, ARRAY(
    SELECT held FROM (
        SELECT file.id, path, kind, role, size, part, edition, disc, track, language, forced,
               hearing_impaired, accompanies, ordinal,
               CASE role WHEN 'episode' THEN
                   (SELECT count(*) + 1 FROM further_episodes WHERE file_id = file.id)
               ELSE 1 END AS episodes,
               {details}
        FROM (
            SELECT *, 0 AS ordinal FROM files WHERE item_id = holder
            UNION ALL
            -- A file's later episodes share it, and its subtitles, with the first.
            SELECT shared.*, further.ordinal
            FROM further_episodes further,
                 LATERAL (SELECT item_id, id, path FROM files WHERE id = file_id OFFSET 0) video,
                 LATERAL (SELECT * FROM files WHERE item_id = video.item_id OFFSET 0) shared
            WHERE further.item_id = holder
              AND (shared.id = video.id OR shared.accompanies = video.path)
        ) file
        WHERE missing_since IS NULL AND kind = ANY('{kinds}')
    ) held
)), '{{}}')
FROM unnest(%(ids)s::uuid[]) AS holder;

-- name: results
(
    SELECT coalesce(json_object_agg(job, value - '{omitted}'::text[]), '{{}}') FROM results
    WHERE subject_id = file.id AND job = ANY(CASE kind
        WHEN 'video' THEN '{video_jobs}'::text[]
        WHEN 'audio' THEN '{{tags}}'
        WHEN 'document' THEN '{{document}}'
    END)
) AS results;

-- name: error
coalesce(file.error, (
    SELECT min(error) FROM file_errors WHERE file_id = file.id AND kind <> 'subtitle'
)) AS error;

-- name: segments
CASE role WHEN 'episode' THEN ARRAY(
    SELECT row_to_json(segments) FROM segments
    WHERE (file_id, episode_id) = (file.id, holder) ORDER BY start_ms
) ELSE '{}' END AS segments;
