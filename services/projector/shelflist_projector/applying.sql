-- name: admit
WITH admitted AS (
    INSERT INTO applied_facts SELECT unnest(%(ids)s::uuid[]) ON CONFLICT DO NOTHING RETURNING id
)
SELECT coalesce(json_agg(id), '[]') FROM admitted;

-- name: keep
INSERT INTO kept.facts (id, body) VALUES (%(id)s, %(body)s) ON CONFLICT DO NOTHING;

-- name: note_changes
INSERT INTO item_changes (item_id, revision)
SELECT item_id, %(revision)s FROM unnest(%(items)s::uuid[]) AS item_id ORDER BY item_id
ON CONFLICT (item_id) DO UPDATE SET revision = excluded.revision;

-- name: items_of_files
SELECT to_json(ARRAY(
    SELECT item_id FROM item_files WHERE file_id = ANY(%(ids)s::uuid[]) AND item_id IS NOT NULL
));

-- name: note_all
INSERT INTO item_changes SELECT id, %(revision)s FROM items ORDER BY id;

-- name: skip
INSERT INTO skipped_facts VALUES (%(position)s, %(subject)s, %(reason)s);

-- name: park_order
WITH newly_parked AS (
    INSERT INTO parked (subject_id, input_key, job, library_id, reason, parked_at)
    SELECT task.*, job, nullif(library_id, '00000000-0000-0000-0000-000000000000'), %(reason)s, log_time
    FROM orders, progress,
         jsonb_to_recordset(body::jsonb -> 'tasks') AS task (subject_id uuid, input_key text)
    WHERE orders.id = %(id)s
    ON CONFLICT (subject_id, job) DO UPDATE SET input_key = excluded.input_key, reason = excluded.reason
    RETURNING job, subject_id
)
SELECT coalesce(json_agg(json_build_array(job, subject_id)), '[]') FROM newly_parked;
