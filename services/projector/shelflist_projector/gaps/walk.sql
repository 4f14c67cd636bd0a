SELECT runs.id AS subject_id, runs.library_id, directory_id::text AS scope, '' AS input_key,
       jsonb_build_object(
           'directory_id', directory_id, 'library', name, 'library_type', type, 'root', root,
           'folder', folder, 'accept_removals', accept_removals
       ) AS spec,
       NULL AS blocked
FROM runs
JOIN directories ON directories.id = runs.directory_id
JOIN libraries ON libraries.id = runs.library_id
WHERE finished_at IS NULL
