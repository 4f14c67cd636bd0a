-- The pieces that a list's statement is put together from. Where ids pass through an array, that
-- hides their number from the planner, which would otherwise read whole tables to match them.

-- name: sorted
SELECT * FROM ({rows}) listed WHERE {past} ORDER BY {order} LIMIT {limit};

-- name: walk
-- The last step is kept whether it matches or not, to tell giving up from the end of the list.
SELECT CASE WHEN count(*) FILTER (WHERE matches) = {limit} OR coalesce(max(step), 0) < {steps}
            THEN coalesce(json_agg(json_build_array({names}) ORDER BY step), '[]') END
FROM (
    SELECT * FROM (
        SELECT *, row_number() OVER (ORDER BY {order} ROWS CURRENT ROW) AS step FROM ({rows}) listed
    ) walked
    WHERE matches OR step = {steps}
    ORDER BY {order} LIMIT {limit}
) kept;

-- name: gather
WITH gathered AS MATERIALIZED (SELECT {columns} FROM items WHERE {where})
SELECT (SELECT count(*) FROM gathered) AS total,
       ARRAY(SELECT json_build_array({names}) FROM ({rows}) listed ORDER BY {order}) AS keys;

-- name: related
SELECT * FROM unnest(%(owners)s::uuid[]) AS owners (owner), LATERAL ({gather}) page;

-- name: total
SELECT to_json(count(*)) FROM items WHERE {where};

-- name: genres
-- Many items have the same list, so each list is taken apart only once.
SELECT to_json(ARRAY(
    SELECT json_build_object('name', min(genre), 'count', sum(items))
    FROM (
        SELECT description -> 'genres' AS genres, count(*) AS items FROM items WHERE {where}
        GROUP BY 1
    ) lists, jsonb_array_elements_text(genres) AS genre
    GROUP BY lower(genre) ORDER BY lower(genre)
));

-- name: disc_or_season
CASE type
    WHEN 'episode' THEN coalesce((SELECT number FROM items season WHERE season.id = items.parent_id), 1e9)
    ELSE coalesce(disc, 1)
END;

-- name: hint_of_sight
-- This adds no condition, but lets the planner see how small the chosen libraries are.
(%(sight)s::uuid[] IS NULL OR library_id = ANY(%(sight)s::uuid[]));

-- name: visible_at_once
-- The same as `visible`, but with all credits found from the libraries' side, in one pass.
({in_sight} OR live AND library_id IS NULL AND id IN (SELECT unnest(ARRAY(
    SELECT DISTINCT unnest(people) FROM items WHERE {in_sight} AND people <> '{{}}'
))));

-- name: genre
lower(description ->> 'genres')::jsonb ? lower(%(genre)s::text);

-- name: year
coalesce(year, 0) = %(year)s AND year IS NOT NULL;

-- name: person_id
people <> '{}' AND people @> ARRAY[%(person_id)s::uuid];

-- name: unidentified
unidentified;

-- name: waiting
id IN (SELECT unnest(ARRAY(SELECT item_id FROM open_choices)));

-- name: failed
-- An item with a file that cannot be read, and all that stands above it.
id IN (SELECT unnest(ARRAY(
    SELECT unnest(ARRAY[item.id, item.parent_id, (SELECT parent_id FROM items WHERE id = item.parent_id)])
    FROM (SELECT id FROM files WHERE error IS NOT NULL UNION SELECT file_id FROM file_errors) failure,
         LATERAL (
             SELECT item_id FROM item_files WHERE file_id = failure.id AND missing_since IS NULL OFFSET 0
         ) held,
         LATERAL (SELECT id, parent_id FROM items WHERE id = held.item_id OFFSET 0) item
)));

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
