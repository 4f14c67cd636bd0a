-- name: start_next
SET LOCAL client_min_messages = warning;
DROP SCHEMA IF EXISTS catalog_next CASCADE;
CREATE SCHEMA catalog_next;

-- name: start_progress
INSERT INTO progress (generation, schema_version, log_identity)
VALUES (%(generation)s, %(version)s, %(log)s);

-- name: live_exists
SELECT to_json(EXISTS (SELECT FROM pg_namespace WHERE nspname = 'catalog'));

-- name: carry_open_work
-- Orders in flight stay open, so that they are not given twice. The gaps stand in until recounted.
INSERT INTO catalog_next.orders SELECT * FROM catalog.orders;
INSERT INTO catalog_next.gaps SELECT * FROM catalog.gaps;
-- A walk may have ended in the new catalog alone. Until the recount, its library owes a probe.
INSERT INTO catalog_next.gaps (job, subject_id, library_id, position, scope)
SELECT 'probe', subject_id, library_id, position, scope FROM catalog.gaps WHERE job = 'walk';

-- name: retire
ALTER SCHEMA catalog RENAME TO catalog_retired_{name};

-- name: promote
ALTER SCHEMA catalog_next RENAME TO catalog;

-- name: retired
SELECT coalesce(json_agg(nspname), '[]') FROM pg_namespace WHERE nspname ~ '^catalog_retired_[0-9a-f]{32}$';

-- name: drop
SET LOCAL lock_timeout = '100ms';
DROP SCHEMA {name} CASCADE;
