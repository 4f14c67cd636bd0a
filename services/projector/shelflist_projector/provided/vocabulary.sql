-- name: flush_indexes
-- Each lookup would otherwise read all of their pending entries, which takes many times as long.
-- A replay has no indexes yet.
SELECT gin_clean_pending_list(to_regclass('title_words')), gin_clean_pending_list(to_regclass('part_words'));

-- name: forget
-- Materialized, so that each word is looked up in the indexes and never sought in the table.
DELETE FROM vocabulary
WHERE word = ANY(ARRAY(SELECT jsonb_array_elements_text(%(words)s))) AND NOT EXISTS (
    WITH holders AS MATERIALIZED (
        SELECT FROM items
        WHERE live AND type NOT IN ('season', 'episode', 'track', 'comic_volume')
          AND words @@ quote_literal(word)::tsquery
        UNION ALL
        SELECT FROM items
        WHERE live AND type IN ('episode', 'track', 'comic_volume')
          AND words @@ quote_literal(word)::tsquery
    )
    TABLE holders
);
