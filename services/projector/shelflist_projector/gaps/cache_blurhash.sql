-- An artifact is named by its contents, so its hash rests on nothing else.
SELECT DISTINCT ON (image_id)
       image_id AS subject_id, items.library_id, 'node-' || node AS scope, '' AS input_key,
       jsonb_build_object('node', node, 'location', artifact) AS spec,
       NULL AS blocked
FROM artwork JOIN items ON items.id = artwork.item_id
WHERE items.live
ORDER BY image_id, node, items.library_id
