-- This is owed with TMDB off as well: that is when nothing can be renewed.
SELECT id AS subject_id, NULL::uuid AS library_id, 'any' AS scope, answered_at::text AS input_key,
       jsonb_build_object('record', record, 'answered_at', answered_at) AS spec, NULL AS blocked
FROM answers WHERE overdue AND sheet IS NOT NULL
UNION ALL
SELECT item_id, NULL, 'any', string_agg(role || downloaded_at, ',' ORDER BY role),
       jsonb_build_object('roles', jsonb_agg(role ORDER BY role)), NULL
FROM downloads
WHERE source = 'tmdb' AND NOT EXISTS (
    SELECT FROM offered_pictures WHERE (item_id, source, role) = (downloads.item_id, 'tmdb', downloads.role)
)
GROUP BY item_id
