-- What the providers' jobs want. An item is looked up by what its own files and people say, never
-- by what a provider said, or a wrong match would confirm itself.
--
-- PostgreSQL plans a function anew for each row when another calls it, unless one of the two is
-- inlined. So a function here that holds a subquery calls only those that return a table.

-- An item's layers but those of providers, in the order of their say on its ids.
CREATE FUNCTION own_layers(item uuid) RETURNS TABLE (rank bigint, source text, description jsonb)
LANGUAGE sql STABLE AS $$
    SELECT row_number() OVER (
               ORDER BY array_position('{edit,nfo,name,liken,tags}', source),
                        path ~* '(^|/)movie\.nfo$', path
           ), source, description::jsonb
    FROM (
        SELECT source, description, path
        FROM layers LEFT JOIN files ON files.id = layers.origin_id
        WHERE layers.item_id = item AND source IN ('edit', 'nfo', 'liken', 'tags')
          AND files.missing_since IS NULL
        UNION ALL
        SELECT 'name', description, '' FROM named_items WHERE id = item
    ) own
$$;

-- Its title, year and ids. A person's choice of id silences the others, which it corrects.
CREATE FUNCTION own_description(item uuid) RETURNS jsonb LANGUAGE sql STABLE AS $$
    WITH own AS (SELECT * FROM own_layers(item)),
    unedited AS (SELECT description FROM own WHERE source <> 'edit' ORDER BY source = 'name', rank)
    SELECT jsonb_build_object(
        'title', coalesce((SELECT description -> 'title' FROM unedited WHERE description ? 'title' LIMIT 1), '""'),
        'year', (SELECT description -> 'year' FROM unedited WHERE description ? 'year' LIMIT 1),
        'provider_ids', coalesce(
            (SELECT description -> 'provider_ids' FROM own WHERE source = 'edit'),
            (SELECT jsonb_object_agg(key, value ORDER BY rank DESC)
             FROM own, jsonb_each(description -> 'provider_ids')),
            '{}'
        )
    )
$$;

CREATE FUNCTION own_title(item uuid) RETURNS TABLE (title jsonb) LANGUAGE sql STABLE AS $$
    SELECT description -> 'title' FROM own_layers(item)
    WHERE description ? 'title' ORDER BY source = 'name', rank LIMIT 1
$$;

CREATE FUNCTION edited_title(item uuid) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('title', description -> 'title', 'year', description -> 'year')
    FROM layers WHERE origin_id = item AND item_id = item AND source = 'edit'
$$;

CREATE FUNCTION creators_in(credits jsonb) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_agg(credit -> 'name' ORDER BY credit ->> 'part', place)
    FROM jsonb_array_elements(credits) WITH ORDINALITY AS it (credit, place)
    WHERE credit ->> 'part' IN ('album_artist', 'artist', 'author')
$$;

CREATE FUNCTION matched_id(item uuid, provider text, but_job text) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT match -> 'provider_ids' -> provider FROM matches
    WHERE item_id = item AND job <> but_job AND match -> 'provider_ids' ? provider
    ORDER BY job LIMIT 1
$$;

-- The part of the Clues that says what an item is. While it stays the same, so does a match.
CREATE FUNCTION identity_of(item items, job text) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_strip_nulls(CASE
        WHEN item.type = 'season' THEN jsonb_build_object(
            'season', item.number::integer,
            'provider_ids', jsonb_build_object('tmdb', matched_id(item.parent_id, 'tmdb', ''))
        )
        WHEN item.type = 'person' THEN jsonb_build_object(
            'provider_ids', jsonb_build_object('tmdb', item.description -> 'provider_ids' -> 'tmdb')
        )
        WHEN item.type IN ('artist', 'author') AND job = 'wikimedia' THEN jsonb_build_object(
            'provider_ids', jsonb_build_object('wikidata', coalesce(
                own_description(item.id) -> 'provider_ids' -> 'wikidata',
                matched_id(item.id, 'wikidata', job)
            ))
        )
        WHEN item.type IN ('album', 'book') THEN own_description(item.id)
            || jsonb_build_object('creators', creators_in(item.description -> 'credits'))
        ELSE own_description(item.id)
    END)
$$;

CREATE FUNCTION minutes_of(item uuid) RETURNS TABLE (minutes bigint) LANGUAGE sql STABLE AS $$
    SELECT round(sum(ms) / 60000)::bigint FROM (
        SELECT DISTINCT ON (part) (value ->> 'duration_ms')::numeric AS ms
        FROM files JOIN results ON (subject_id, job) = (files.id, 'probe')
        WHERE item_id = item AND role IN ('feature', 'episode') AND missing_since IS NULL
        ORDER BY part, edition NULLS FIRST, path
    ) parts
$$;

CREATE FUNCTION show_evidence(show uuid) RETURNS jsonb LANGUAGE sql STABLE AS $$
    WITH season AS (
        SELECT id, number::integer FROM items
        WHERE parent_id = show AND live AND number >= 1 ORDER BY number LIMIT 1
    ), episodes AS (
        SELECT items.id, items.number::integer FROM items JOIN season ON season.id = items.parent_id
        WHERE live AND items.number IS NOT NULL ORDER BY items.number, items.id LIMIT 12
    )
    SELECT jsonb_build_object(
        'season', (SELECT number FROM season),
        'runtime_minutes', (SELECT minutes FROM (SELECT id FROM episodes LIMIT 1) first, minutes_of(id)),
        'episodes', (
            SELECT jsonb_agg(jsonb_build_object('number', number, 'title', title) ORDER BY number, id)
            FROM episodes LEFT JOIN LATERAL own_title(id) ON true
        )
    )
$$;

CREATE FUNCTION movie_evidence(movie uuid) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('runtime_minutes', minutes) FROM minutes_of(movie)
$$;

CREATE FUNCTION album_evidence(album uuid) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('track_count', count(*)) FROM items WHERE parent_id = album AND live
$$;

CREATE FUNCTION creator_evidence(person uuid) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('works', jsonb_agg(title ORDER BY id))
    FROM (
        SELECT id FROM items
        WHERE live AND people <> '{}' AND people @> ARRAY[person] AND type IN ('album', 'book')
        ORDER BY added_at, id LIMIT 3
    ) works, own_title(id)
$$;

-- The part of the Clues that only helps to find an item, or to tell it from its equals.
CREATE FUNCTION evidence_of(item items) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_strip_nulls(CASE
        WHEN item.type = 'movie' THEN movie_evidence(item.id)
        WHEN item.type = 'show' THEN show_evidence(item.id)
        WHEN item.type = 'album' THEN album_evidence(item.id)
        WHEN item.type IN ('artist', 'author') THEN creator_evidence(item.id)
        ELSE '{}'
    END || coalesce(edited_title(item.id), '{}'))
$$;

-- A season is asked for anew when it gains an episode, or when one of them is refreshed.
CREATE FUNCTION episodes_of(season uuid) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('episodes', coalesce(jsonb_agg(jsonb_build_object(
        'item_id', id, 'number', number::integer, 'force', force,
        'date', CASE WHEN number IS NULL THEN items.description -> 'date' END
    ) ORDER BY id), '[]'))
    FROM items JOIN named_items USING (id) WHERE items.parent_id = season AND live
$$;

CREATE VIEW inquiries AS
SELECT jobs.job, items.id AS subject_id, items.library_id, 'any' AS scope, jobs.paused AS blocked,
       md5(concat_ws(
           ':', known.digest, evidence.digest, named_items.force, known.episodes,
           CASE WHEN jobs.job IN ('tmdb', 'wikimedia') THEN jobs.languages END
       )) AS input_key,
       jsonb_build_object('type', items.type, 'title', '') || known.clues || known.episodes
           || evidence_of(items) || jsonb_build_object(
               'identity', known.digest, 'evidence', evidence.digest, 'previous', previous.match
           ) AS spec
FROM provider_jobs jobs
JOIN items ON items.type = ANY(jobs.types) AND items.live
JOIN named_items ON named_items.id = items.id
CROSS JOIN LATERAL (
    SELECT clues, md5(clues::text) AS digest,
           CASE WHEN items.type = 'season' THEN episodes_of(items.id) ELSE '{}' END AS episodes
    FROM identity_of(items, jobs.job) AS clues OFFSET 0  -- OFFSET 0: work it out once.
) known
LEFT JOIN LATERAL (
    SELECT match FROM matches
    WHERE (item_id, job) = (items.id, jobs.job) AND records <> '{}' AND match ->> 'identity' = known.digest
    OFFSET 0
) previous ON true
-- New evidence reopens a miss or a tie, and leaves what was found alone.
CROSS JOIN LATERAL (
    SELECT coalesce(previous.match ->> 'evidence', md5(evidence_of(items)::text)) AS digest OFFSET 0
) evidence
WHERE jobs.is_on
  AND (items.type <> 'person' OR items.id IN (SELECT id FROM singled_out))
  -- What is looked up by id alone needs one, unless there is a match to take back.
  AND (known.clues ? 'title' OR known.clues -> 'provider_ids' <> '{}'
       OR EXISTS (SELECT FROM matches WHERE (item_id, job) = (items.id, jobs.job)))
  AND (known.clues -> 'provider_ids' <> '{}' OR NOT EXISTS (
      SELECT FROM ledger_notes JOIN files ON files.id = ledger_notes.origin_id
      WHERE ledger_notes.item_id = items.id AND candidates <> '[]' AND files.missing_since IS NULL
  ))
  -- Tags and durations come first: they may hold the id, or decide between equals.
  AND (items.type NOT IN ('movie', 'album', 'book', 'comic_series') OR NOT EXISTS (
      SELECT FROM files JOIN gaps ON gaps.subject_id = files.id
      WHERE files.item_id = ANY(items.id || ARRAY(SELECT id FROM items child WHERE child.parent_id = items.id))
        AND gaps.job = ANY(jobs.waits_for) AND gaps.blocked IS NULL
  ));

-- The pictures to fetch from each source. An item with art of its own in a role needs none there.
CREATE VIEW picture_wants AS
SELECT jobs.job, items.id AS subject_id, items.library_id, 'any' AS scope, jobs.paused AS blocked,
       md5(concat(wanted.pictures, ':', named_items.force)) AS input_key,
       jsonb_build_object('pictures', wanted.pictures) AS spec
FROM provider_jobs jobs
JOIN items ON items.type = ANY(jobs.types) AND items.live
JOIN named_items ON named_items.id = items.id
CROSS JOIN LATERAL (
    SELECT jsonb_agg(jsonb_build_object('role', role, 'provider', source, 'urls', urls) ORDER BY role) AS pictures
    FROM (
        SELECT DISTINCT ON (role) role, source, urls FROM offered_pictures offered
        WHERE item_id = items.id
          AND source = CASE jobs.job WHEN 'cover_art' THEN 'coverart' ELSE split_part(jobs.job, '_', 1) END
          AND (NOT EXISTS (SELECT FROM images WHERE (item_id, role) = (items.id, offered.role) AND rank < 3)
               OR EXISTS (SELECT FROM downloads WHERE (item_id, source, role) = (items.id, offered.source, offered.role)))
        ORDER BY role, origin_id <> item_id, origin_id
    ) chosen
) wanted
WHERE jobs.is_on AND wanted.pictures IS NOT NULL
  -- A cover that is yet to be taken out of a file would win.
  AND NOT EXISTS (
      SELECT FROM gaps
      WHERE (subject_id, gaps.job) = (items.id, 'cover') AND blocked IS DISTINCT FROM 'parked'
  );
