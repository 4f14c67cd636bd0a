-- name: drop_credits
WITH dropped AS (DELETE FROM provider_credits WHERE item_id = ANY(%(ids)s::uuid[]) RETURNING *)
SELECT coalesce(json_agg(json_build_array(name_key, id_key)), '[]') FROM dropped;

-- name: add_credits
INSERT INTO provider_credits
SELECT (it ->> 0)::uuid, (it ->> 1)::uuid, (it ->> 2)::uuid FROM jsonb_array_elements(%(credits)s) it;

-- name: contested
SELECT to_json(ARRAY(
    SELECT DISTINCT item_id FROM provider_credits
    WHERE name_key = ANY(ARRAY(SELECT key_id FROM keyed_items WHERE key_id = ANY(%(names)s::uuid[])))
));

-- name: possible_adopters
SELECT coalesce(json_agg(json_build_array(
    id, library_id, coalesce(description ->> 'title', ''), coalesce(description -> 'provider_ids', '{}')
)), '[]')
FROM named_items
WHERE id = ANY(%(ids)s::uuid[]) AND type = 'person' AND library_id IS NOT NULL
  AND EXISTS (SELECT FROM provider_credits);

-- name: crediting
SELECT to_json(ARRAY(
    SELECT DISTINCT item_id FROM provider_credits
    WHERE name_key = ANY(%(names)s::uuid[]) OR id_key = ANY(%(ids)s::uuid[])
));

-- name: by_id
SELECT coalesce(json_object_agg(key_id, person_id), '{}')
FROM person_aliases WHERE key_id = ANY(%(ids)s::uuid[]);

-- name: by_name
SELECT coalesce(json_object_agg(key_id, json_build_array(
    id, library_id, coalesce(description ->> 'title', ''), coalesce(description -> 'provider_ids', '{}')
)), '{}')
FROM keyed_items
WHERE key_id = ANY(%(names)s::uuid[]) AND description -> 'provider_ids' -> 'tmdb' IS NULL
  AND (SELECT count(DISTINCT id_key) FROM provider_credits WHERE name_key = key_id) = 1;

-- name: identified
SELECT coalesce(json_agg(json_build_array(library_id, coalesce(description ->> 'title', ''))), '[]')
FROM named_items
WHERE type = 'person' AND library_id = ANY(%(libraries)s::uuid[]) AND description -> 'provider_ids' IS NOT NULL;
