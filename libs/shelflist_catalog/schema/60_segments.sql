-- The audio that each file was last asked for. A request stays when it has been answered.
CREATE TABLE audio_requests (
    file_id uuid PRIMARY KEY,
    input_key text NOT NULL,
    request jsonb NOT NULL           -- An AudioRequest.
);

CREATE TABLE found_segments (
    file_id uuid NOT NULL,
    season_id uuid NOT NULL,
    ordinal integer NOT NULL,        -- Which of the file's episodes, as in `item_files`.
    start_ms integer NOT NULL,
    end_ms integer NOT NULL,
    type text NOT NULL,
    source text NOT NULL,
    audio_signature text,
    PRIMARY KEY (file_id, type, ordinal, season_id)
);
CREATE INDEX ON found_segments (season_id);

-- What people set. A row without bounds says that there is no such segment.
CREATE TABLE edited_segments (
    file_id uuid NOT NULL,
    ordinal integer NOT NULL,
    start_ms integer,
    end_ms integer,
    type text NOT NULL,
    PRIMARY KEY (file_id, type, ordinal)
);

CREATE TABLE segment_searches (
    show_id uuid PRIMARY KEY,
    intro_within_seconds integer,
    language text
);

-- Segments as readers see them, unique on file, type and episode. What was found in a file
-- stops counting as soon as the file has other audio or belongs to another season.
CREATE VIEW segments AS
SELECT found.file_id, found.type, episode.id AS episode_id, start_ms, end_ms, source
FROM found_segments found
JOIN results probe ON (probe.subject_id, probe.job) = (found.file_id, 'probe')
JOIN files ON files.id = found.file_id
JOIN items first_episode ON first_episode.id = files.item_id
LEFT JOIN further_episodes further USING (file_id, ordinal)
JOIN items episode ON episode.id = CASE found.ordinal WHEN 0 THEN files.item_id ELSE further.item_id END
WHERE first_episode.parent_id = season_id
  AND probe.value ->> 'audio_signature' IS NOT DISTINCT FROM audio_signature
  AND NOT EXISTS (
      SELECT FROM edited_segments edited
      WHERE (edited.file_id, edited.type, edited.ordinal) = (found.file_id, found.type, found.ordinal)
  )
UNION ALL
SELECT file_id, type, item_id, start_ms, end_ms, 'edit'
FROM edited_segments JOIN item_files USING (file_id, ordinal)
WHERE start_ms IS NOT NULL;

-- A season's files, with how far the jobs that come before its search have got.
CREATE VIEW season_files AS
SELECT episode.parent_id AS season_id, file.id, file.scope, file.path, file.force, file.marks,
       probe.value AS probe,
       fingerprint.input_key AS fingerprint_key, fingerprint.value AS excerpts, fingerprint.node,
       stalled.input_key AS parked_key,
       CASE
           WHEN probe.input_key IS NULL THEN
               NOT EXISTS (SELECT FROM parked WHERE (subject_id, job) = (file.id, 'probe'))
           ELSE stalled.input_key IS NULL AND request.input_key IS NOT NULL
               AND NOT coalesce(fingerprint.input_key LIKE '%:' || request.input_key, false)
       END AS is_awaited
FROM items episode
-- OFFSET 0: each is looked up from the one before, whatever the statistics say.
JOIN LATERAL (SELECT * FROM live_files WHERE item_id = episode.id OFFSET 0) file
    ON file.kind = 'video' AND file.role = 'episode'
LEFT JOIN LATERAL (SELECT * FROM results WHERE (subject_id, job) = (file.id, 'probe') OFFSET 0) probe
    ON probe.input_key LIKE '%:' || file.revision
LEFT JOIN audio_requests request ON request.file_id = file.id
LEFT JOIN results fingerprint ON (fingerprint.subject_id, fingerprint.job) = (file.id, 'fingerprint')
LEFT JOIN parked stalled
    ON (stalled.subject_id, stalled.job) = (file.id, 'fingerprint')
    AND stalled.input_key LIKE '%:' || request.input_key;

-- All that a search rests on, for each season that awaits no probe or fingerprint.
CREATE VIEW season_inventories AS
SELECT season.id AS season_id, season.library_id, held.scope, inventory,
       md5(inventory::text) AS input_key
FROM items season
LEFT JOIN segment_searches search ON search.show_id = season.parent_id
CROSS JOIN LATERAL (
    WITH member AS MATERIALIZED (
        SELECT * FROM season_files
        WHERE season_id = season.id AND (probe -> 'duration_ms')::bigint >= 30000
          AND NOT EXISTS (SELECT FROM season_files WHERE season_id = season.id AND is_awaited)
    ), placed AS (
        SELECT file_id, ordinal, dense_rank() OVER (
                   ORDER BY number, description ->> 'date', sort_key, items.id
               ) AS place
        FROM member
        JOIN item_files ON item_files.file_id = member.id
        JOIN items ON items.id = item_files.item_id
    )
    SELECT min(scope) AS scope, jsonb_agg(jsonb_strip_nulls(jsonb_build_object(
               'id', id, 'episodes', episodes, 'force', force, 'marks', marks,
               'duration_ms', probe -> 'duration_ms', 'chapters', probe -> 'chapters',
               'audio_signature', probe -> 'audio_signature',
               'tracks', (
                   SELECT jsonb_agg(jsonb_build_object('index', index, 'language', language))
                   FROM jsonb_to_recordset(probe -> 'streams')
                       AS stream (index integer, type text, codec text, language text)
                   WHERE type = 'audio' AND codec IS NOT NULL
               ),
               'fingerprint_key', fingerprint_key, 'excerpts', excerpts, 'node', node,
               'parked_key', parked_key
           )) ORDER BY episodes, path, id) AS files
    FROM member
    JOIN (
        SELECT file_id AS id, array_agg(place ORDER BY ordinal) AS episodes
        FROM placed GROUP BY file_id
    ) file_episodes USING (id)
) held
CROSS JOIN jsonb_build_object(
    'files', held.files,
    'intro_within_seconds', search.intro_within_seconds,
    'language', search.language
) AS inventory
WHERE season.type = 'season' AND season.live AND held.files IS NOT NULL;
