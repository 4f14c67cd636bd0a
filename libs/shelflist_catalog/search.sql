-- name: matches
-- Ranking comes before the look at people's credits, so that few need one.
{found}, begun AS (
    -- The words are read last, so that the index alone passes over other libraries.
    SELECT item.*, (SELECT words FROM items WHERE id = item.id)
    FROM unnest(%(types)s::text[]) AS wanted (kind), LATERAL (
        SELECT * FROM (
            SELECT id, type, sort_key, true AS live, library_id FROM items
            WHERE type = kind AND live AND (library_id IS NULL OR {in_sight})
              AND sort_key >= %(key)s::text AND sort_key < %(key)s::text || chr(1114111)
            ORDER BY sort_key LIMIT %(weighed)s
        ) items
        WHERE {visible} LIMIT %(limit)s
    ) item
)
SELECT to_json(ARRAY(
    SELECT id FROM (
        SELECT * FROM (TABLE found UNION TABLE begun) item
        ORDER BY sort_key <> %(key)s, NOT words @@ nullif(%(whole)s, '')::tsquery,
                 type IN ('episode', 'track', 'comic_volume'), NOT starts_with(sort_key, %(key)s),
                 length(sort_key), sort_key, id
        OFFSET 0
    ) items
    WHERE {visible} LIMIT %(limit)s
));

-- name: corrections
{found}
SELECT to_json(ARRAY(
    SELECT id FROM (
        SELECT * FROM found
        ORDER BY type IN ('episode', 'track', 'comic_volume'),
                 abs(length(sort_key) - length(%(key)s)), sort_key, id
        OFFSET 0
    ) items
    WHERE {visible} LIMIT %(limit)s
));

-- name: found
-- The planner must see neither the query nor the limit. It would expect to come across enough
-- matches early in the table, and for a rare word read all of it.
WITH titles AS MATERIALIZED (
    SELECT id, type, sort_key, live, library_id, words FROM items
    WHERE live AND type NOT IN ('season', 'episode', 'track', 'comic_volume')
      AND words @@ (SELECT nullif(%(query)s, '')::tsquery) AND {held}
), parts AS MATERIALIZED (
    SELECT id, type, sort_key, live, library_id, words FROM items
    WHERE live AND type IN ('episode', 'track', 'comic_volume')
      AND words @@ (SELECT nullif(%(query)s, '')::tsquery) AND {held}
), people_of_no_library AS MATERIALIZED (
    -- Apart for a viewer, who may see none of them: they must not crowd out the titles.
    SELECT id, type, sort_key, live, library_id, words FROM items
    WHERE live AND type NOT IN ('season', 'episode', 'track', 'comic_volume')
      AND words @@ (SELECT nullif(%(query)s, '')::tsquery) AND holders(library_id) && holders(NULL)
      AND %(sight)s::uuid[] IS NOT NULL AND 'person' = ANY(%(types)s::text[])
), found AS (
    (SELECT * FROM (TABLE titles UNION ALL TABLE parts) items
     WHERE type = ANY(%(types)s::text[]) AND {visible} LIMIT %(weighed)s)
    UNION ALL
    (TABLE people_of_no_library LIMIT %(weighed)s)
);

-- name: held
holders(library_id) && %(sight)s::uuid[];

-- name: known
SELECT to_json(ARRAY(
    SELECT word FROM vocabulary
    WHERE word = ANY(ARRAY(SELECT json_array_elements_text(%(words)s::json)))
));

-- name: longer
-- The ways in which a word goes on, by one letter.
SELECT to_json(ARRAY(
    SELECT DISTINCT left(word, length(%(stem)s::text) + 1) FROM vocabulary
    WHERE word > %(stem)s::text AND word < %(stem)s::text || chr(1114111)
));

-- name: alike
SELECT to_json(ARRAY(
    SELECT word FROM vocabulary
    WHERE word >= %(stem)s::text AND word < %(stem)s::text || chr(1114111)
      AND abs(length(word) - %(length)s) <= 2
    ORDER BY word LIMIT 1000
));
