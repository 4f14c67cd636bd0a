-- name: prepare
-- The schema that no rebuild replaces. Its tables must stay readable by every later release.
SET client_min_messages = warning;
CREATE SCHEMA IF NOT EXISTS kept;
CREATE TABLE IF NOT EXISTS kept.facts (
    id uuid PRIMARY KEY,
    arrival bigint GENERATED ALWAYS AS IDENTITY,
    body bytea NOT NULL
);
CREATE TABLE IF NOT EXISTS kept.halt (reason text NOT NULL);
DELETE FROM kept.halt;

-- name: forget
SET client_min_messages = warning;
DROP SCHEMA IF EXISTS catalog, kept CASCADE;

-- name: halt
INSERT INTO kept.halt VALUES (%(reason)s);

-- name: lost_facts
SELECT coalesce(json_agg(convert_from(body, 'UTF8') ORDER BY arrival), '[]')
FROM kept.facts WHERE NOT EXISTS (SELECT FROM applied_facts WHERE applied_facts.id = facts.id);
