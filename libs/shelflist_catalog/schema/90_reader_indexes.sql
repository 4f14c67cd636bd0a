-- What browsing, search and the change feed rest on. A scan pays for each index on every item
-- that it covers, so only the title order and search cover tracks. With the included columns, a
-- walk passes over other libraries' items without reading their rows.

CREATE INDEX by_title ON items (type, sort_key, id) INCLUDE (library_id) WHERE live;
CREATE INDEX by_year ON items (type, coalesce(year, 0), sort_key, id) INCLUDE (library_id, year)
    WHERE live AND type IN ('movie', 'show', 'album', 'book', 'comic_series');
CREATE INDEX by_arrival ON items (type, coalesce(added_at, 'epoch'), id)
    INCLUDE (library_id, added_at)
    WHERE live AND type IN ('movie', 'show', 'album', 'book', 'comic_series', 'episode');

CREATE INDEX by_genre ON items USING gin ((lower(description ->> 'genres')::jsonb))
    WITH (gin_pending_list_limit = 64)
    WHERE live AND type IN ('movie', 'show', 'album', 'book', 'comic_series');

CREATE INDEX unreadable ON files (item_id) WHERE error IS NOT NULL;
CREATE INDEX ON item_changes (revision, item_id);

-- Search indexes whole words, a few per item, where trigrams would be dozens. The parts of titles
-- have an index of their own, so that a million tracks cannot crowd out a film. With the library
-- in the index, a viewer's search for a common word reads no row of another.
CREATE FUNCTION holders(library uuid) RETURNS uuid[] LANGUAGE sql IMMUTABLE
    RETURN ARRAY[coalesce(library, '00000000-0000-0000-0000-000000000000')];
CREATE INDEX title_words ON items USING gin (words, holders(library_id))
    WITH (gin_pending_list_limit = 256)
    WHERE live AND type NOT IN ('season', 'episode', 'track', 'comic_volume');
CREATE INDEX part_words ON items USING gin (words, holders(library_id))
    WITH (gin_pending_list_limit = 256)
    WHERE live AND type IN ('episode', 'track', 'comic_volume');
