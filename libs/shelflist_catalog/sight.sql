-- name: in_sight
items.library_id = ANY((SELECT active_libraries(%(sight)s::uuid[]))::uuid[]);

-- name: visible
-- Someone whom only a provider knows has no library, and is seen where they are credited.
-- Materialized, or the planner would expect to meet a credit early in the table, and read it all.
items.live AND CASE
    WHEN items.library_id IS NULL THEN %(sight)s::uuid[] IS NULL OR EXISTS (
        WITH works AS MATERIALIZED (
            SELECT library_id FROM items work
            WHERE live AND people <> '{}' AND people @> ARRAY[items.id]
        )
        SELECT FROM works
        WHERE library_id = ANY((SELECT active_libraries(%(sight)s::uuid[]))::uuid[])
    )
    ELSE items.library_id = ANY((SELECT active_libraries(%(sight)s::uuid[]))::uuid[])
END;
