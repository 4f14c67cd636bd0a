-- name: tune
-- A lost commit costs nothing, because the log is replayed from the checkpoint.
SET synchronous_commit = off;
SET plan_cache_mode = force_custom_plan;
-- Tables grow faster than their statistics. A batch must cost what it touches, not what they hold.
SET enable_seqscan = off;
SET enable_mergejoin = off;
SET random_page_cost = 1.1;
SET default_statistics_target = 5;
SET max_parallel_workers_per_gather = 0;
SET work_mem = '32MB';

-- name: advance
WITH advanced AS (
    UPDATE progress
    SET (position, fact_id, answer_position, revision, log_bytes, log_time, planned_by)
      = (after.position, after.fact_id, after.answer_position, after.revision, after.log_bytes,
         after.log_time, after.planned_by)
    FROM jsonb_populate_record(NULL::progress, %(before)s) AS before,
         jsonb_populate_record(NULL::progress, %(after)s) AS after
    WHERE (progress.generation, progress.revision) = (before.generation, before.revision)
    RETURNING 1
)
SELECT to_json(EXISTS (SELECT FROM advanced));

-- name: analyze
-- Only the plain columns, which cost little. Autovacuum sees to the others for the readers.
DO $$
DECLARE target text;
BEGIN
    FOR target IN
        SELECT format('%I (%s)', relname, string_agg(quote_ident(attname), ', '))
        FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
        WHERE relnamespace = current_schema::regnamespace AND relkind = 'r'
          AND atttypid = ANY('{uuid, text, boolean, timestamptz}'::regtype[])
          AND pg_relation_size(pg_class.oid) > 0
        GROUP BY relname
    LOOP
        EXECUTE 'ANALYZE (SKIP_LOCKED) ' || target;
    END LOOP;
END $$;
