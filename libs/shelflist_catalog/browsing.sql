-- The pieces that a listing's statement is put together from.

-- name: matching
SELECT id, type, parent_id, sort_key, year, added_at, disc, number, description FROM items
WHERE {where};

-- name: sorted
SELECT * FROM ({rows}) items WHERE {past} ORDER BY {order} LIMIT %(limit)s;

-- name: keys
ARRAY(SELECT json_build_array({keys}) FROM ({rows}) items ORDER BY {order});

-- name: related
SELECT owner, total, keys
FROM unnest(%(owners)s::uuid[]) AS owners (owner), LATERAL (
    WITH related AS ({gathered})
    SELECT (SELECT count(*) FROM related) AS total, {keys} AS keys
) page;

-- name: total
SELECT to_json(count(*)) FROM items WHERE {where};

-- name: genres
SELECT to_json(ARRAY(
    SELECT json_build_object('name', min(genre), 'count', count(*))
    FROM items, jsonb_array_elements_text(description -> 'genres') AS genre
    WHERE {where}
    GROUP BY lower(genre) ORDER BY lower(genre)
));

-- name: version
SELECT to_json(concat_ws(':', generation, revision, position, answer_position)) FROM progress;

-- name: disc_or_season
CASE type
    WHEN 'episode' THEN coalesce((SELECT number FROM items season WHERE season.id = items.parent_id), 1e9)
    ELSE coalesce(disc, 1)
END;

-- name: visible_people
-- The same as `visible`, but found from the libraries' side, for all people at once.
live AND id IN (
    SELECT unnest(people || id) FROM items
    WHERE live AND library_id = ANY((SELECT active_libraries(%(sight)s::uuid[]))::uuid[])
      AND (people <> '{}' OR type IN ('artist', 'author', 'person'))
);

-- name: genre
folded_genres(description) @> ARRAY[lower(%(genre)s::text)];

-- name: year
coalesce(year, 0) = %(year)s AND year IS NOT NULL;

-- name: person_id
people <> '{}' AND people @> ARRAY[%(person_id)s::uuid];

-- name: unidentified
unidentified;

-- name: waiting
id = ANY(ARRAY(SELECT item_id FROM open_choices));

-- name: failed
-- An item with a file that cannot be read, and all that stands above it.
id IN (
    SELECT unnest(ARRAY[item.id, item.parent_id, parent.parent_id])
    FROM (
        SELECT item_id FROM files WHERE error IS NOT NULL AND missing_since IS NULL
        UNION
        SELECT item_id FROM file_errors JOIN item_files USING (file_id) WHERE missing_since IS NULL
    ) unreadable
    JOIN items item ON item.id = unreadable.item_id
    LEFT JOIN items parent ON parent.id = item.parent_id
);

-- name: children
parent_id = owner;

-- name: grandchildren
parent_id = ANY(ARRAY(SELECT id FROM items child WHERE child.parent_id = owner));

-- name: works
people <> '{}' AND people @> ARRAY[owner];

-- name: appearances
-- What credits the person in one of its parts, and not as a whole.
id = ANY(ARRAY(
    SELECT coalesce(parent.parent_id, parent.id)
    FROM items part JOIN items parent ON parent.id = part.parent_id
    WHERE part.live AND part.people <> '{}' AND part.people @> ARRAY[owner]
)) AND NOT people @> ARRAY[owner];
