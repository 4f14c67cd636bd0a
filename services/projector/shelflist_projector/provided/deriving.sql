-- name: matches
SELECT item_id, library_id, match, episode
FROM matches JOIN named_items ON named_items.id = matches.item_id
WHERE item_id = ANY(%(ids)s::uuid[])
ORDER BY item_id, job;

-- name: sheets
SELECT coalesce(json_object_agg(record, sheet), '{}')
FROM answers WHERE record = ANY(%(records)s::text[]) AND sheet IS NOT NULL;

-- name: add_people
INSERT INTO named_items (id, key_id, type, description, people)
SELECT key::uuid, key::uuid, 'person', value, '[]' FROM json_each(%(people)s)
ON CONFLICT DO NOTHING;

-- name: drop_pictures
WITH dropped AS (
    DELETE FROM offered_pictures WHERE origin_id = ANY(%(ids)s::uuid[]) RETURNING item_id
)
SELECT coalesce(json_agg(item_id), '[]') FROM dropped;

-- name: add_pictures
WITH added AS (
    INSERT INTO offered_pictures
    SELECT * FROM jsonb_populate_recordset(NULL::offered_pictures, %(pictures)s)
    ON CONFLICT DO NOTHING
    RETURNING item_id
)
SELECT coalesce(json_agg(item_id), '[]') FROM added;

-- name: offered_downloads
SELECT item_id, item_id AS origin_id, source, role, node, artifact
FROM downloads
WHERE item_id = ANY(%(ids)s::uuid[]) AND EXISTS (
    SELECT FROM offered_pictures offered
    WHERE (offered.item_id, offered.source, offered.role) = (downloads.item_id, downloads.source, downloads.role)
);
