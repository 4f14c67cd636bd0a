-- name: queued_folders
SELECT to_json(ARRAY(
    SELECT folder FROM runs
    WHERE directory_id = %(id)s AND finished_at IS NULL
      AND id NOT IN (SELECT unnest(subject_ids) FROM orders WHERE job = 'walk')
));
