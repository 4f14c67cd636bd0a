-- Null stands for every library.
CREATE FUNCTION active_libraries(chosen uuid[]) RETURNS uuid[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ARRAY(
        SELECT id FROM libraries WHERE state = 'active' AND (chosen IS NULL OR id = ANY(chosen))
    );
END $$;
