-- One cover for each album, book, comic and loose track without local art: that of its first file
-- to have one. A cover that was kept goes once no file has one, and a failure once it no longer matters.
SELECT item.id AS subject_id, item.library_id, first.scope,
       concat_ws(':', first.id, first.revision, first.holder) AS input_key,
       jsonb_build_object('node', first.node, 'location', first.location, 'holder', first.holder) AS spec,
       NULL AS blocked
FROM items item
LEFT JOIN results failure ON (failure.subject_id, failure.job) = (item.id, 'cover') AND failure.error IS NOT NULL
CROSS JOIN LATERAL (
    SELECT EXISTS (
        SELECT FROM files
        WHERE item_id = item.id AND kind = 'image' AND role = 'poster' AND missing_since IS NULL
        OFFSET 0
    ) AS has_poster
) own
CROSS JOIN LATERAL (
    SELECT file.id, file.scope, file.revision, file.node, file.location,
           CASE WHEN probe.has_cover IS NULL OR own.has_poster THEN NULL
                WHEN file.kind = 'audio' THEN 'audio'
                WHEN file.role = 'volume' THEN 'comic'
                ELSE 'book'
           END AS holder
    FROM live_files file
    LEFT JOIN LATERAL (
        SELECT value -> 'has_cover' AS has_cover FROM results
        WHERE subject_id = file.id AND job = CASE file.kind WHEN 'audio' THEN 'tags' ELSE 'document' END
    ) probe ON true
    WHERE file.item_id = ANY(item.id || ARRAY(SELECT id FROM items WHERE parent_id = item.id))
      AND file.kind IN ('audio', 'document')
    -- A PDF's first page is a cover only for want of a real one.
    ORDER BY probe.has_cover IS NULL, file.path ILIKE '%%.pdf', file.path, file.id
    LIMIT 1
) first
WHERE item.live
  AND (item.type IN ('album', 'book', 'comic_volume') OR item.type = 'track' AND item.parent_id IS NULL)
  AND (failure.error IS NOT NULL OR NOT own.has_poster)
  AND (failure.error IS NOT NULL OR first.holder IS NOT NULL
       OR EXISTS (SELECT FROM artwork WHERE origin_id = item.id AND source = 'embedded'))
