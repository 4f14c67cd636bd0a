-- name: in_sight
items.live AND items.library_id = ANY((SELECT active_libraries(%(sight)s::uuid[]))::uuid[]);

-- name: visible
-- Someone whom only a provider knows has no library, and is seen where they are credited.
items.live AND CASE
    WHEN items.library_id IS NULL THEN %(sight)s::uuid[] IS NULL
        OR is_credited_in(items.id, (SELECT active_libraries(%(sight)s::uuid[])))
    ELSE items.library_id = ANY((SELECT active_libraries(%(sight)s::uuid[]))::uuid[])
END;
