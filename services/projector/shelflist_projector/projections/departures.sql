-- name: start
UPDATE libraries SET state = 'departing' WHERE id = %(library_id)s;

-- name: open_runs
SELECT to_json(ARRAY(SELECT id FROM runs WHERE library_id = %(library_id)s AND finished_at IS NULL));

-- name: references
WITH uuids AS (
    SELECT pg_class.oid, relname, attname, attnum,
           array_agg(attname) OVER (PARTITION BY pg_class.oid) @> '{id, library_id}' AS owned
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
    WHERE relnamespace = current_schema::regnamespace AND relkind = 'r'
      AND atttypid = 'uuid'::regtype
      AND relname NOT IN ('progress', 'applied_facts', 'libraries', 'swept_ids')
)
SELECT quote_ident(relname) AS table, quote_ident(attname) AS column, owned,
       EXISTS (
           SELECT FROM pg_index WHERE indrelid = uuids.oid AND indkey[0] = attnum AND indpred IS NULL
       ) AS indexed
FROM uuids
WHERE attname = 'id' OR NOT owned
ORDER BY relname, attnum;

-- name: ids
SELECT to_json(ARRAY(SELECT id FROM {table} WHERE library_id = %(library_id)s));

-- name: note_swept
INSERT INTO swept_ids SELECT unnest(%(ids)s::uuid[]), %(library_id)s ON CONFLICT DO NOTHING;

-- name: withdraw_downloads
-- Nothing will renew a provider's pictures, so they may not stay in the cache.
INSERT INTO withdrawn_artifacts
SELECT artifact FROM downloads WHERE item_id = ANY(%(ids)s::uuid[])
ON CONFLICT DO NOTHING;

-- name: shared_people
-- They belong to no library, and may be losing their last credit.
SELECT to_json(ARRAY(
    SELECT id FROM named_items
    WHERE library_id IS NULL
      AND id = ANY(ARRAY(
          SELECT unnest(people) FROM items WHERE id = ANY(%(ids)s::uuid[])
          UNION
          SELECT item_id FROM layers WHERE origin_id = ANY(%(ids)s::uuid[])
      ))
));

-- name: delete
DELETE FROM {table} WHERE {column} = ANY(%(ids)s::uuid[]);

-- name: delete_swept
-- A subquery is one index lookup per row, where a join planned on stale statistics is quadratic.
DELETE FROM {table} target
WHERE (SELECT library_id FROM swept_ids WHERE id = target.{column}) = %(library_id)s;

-- name: end
-- The library's own row stays, so that a late fact about it is ignored.
WITH forgotten AS (DELETE FROM swept_ids WHERE library_id = %(library_id)s)
UPDATE libraries SET state = 'departed' WHERE id = %(library_id)s;

-- name: drop_results_on_unused_pictures
DELETE FROM results
WHERE job = ANY(%(jobs)s::text[]) AND NOT EXISTS (SELECT FROM artwork WHERE image_id = subject_id);

-- name: drop_unused_words
DELETE FROM vocabulary WHERE word = ANY(ARRAY(
    SELECT word FROM vocabulary
    EXCEPT
    SELECT unnest(tsvector_to_array(words)) FROM items
));
