-- Null stands for every library.
CREATE FUNCTION active_libraries(chosen uuid[]) RETURNS uuid[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ARRAY(
        SELECT id FROM libraries WHERE state = 'active' AND (chosen IS NULL OR id = ANY(chosen))
    );
END $$;

CREATE FUNCTION is_credited_in(person uuid, chosen uuid[]) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN chosen && ARRAY(
        SELECT library_id FROM items WHERE live AND people <> '{}' AND people @> ARRAY[person]
    );
END $$;
