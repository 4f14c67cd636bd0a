-- name: request_audio
INSERT INTO audio_requests (file_id, input_key, request)
SELECT (request ->> 'file_id')::uuid, concat(request ->> 'audio', ':', md5(request ->> 'spans')), request
FROM jsonb_array_elements(%(requests)s) AS request
ON CONFLICT (file_id) DO UPDATE SET input_key = excluded.input_key, request = excluded.request;

-- name: drop_found
WITH dropped AS (
    DELETE FROM found_segments WHERE season_id = ANY(%(seasons)s::uuid[]) RETURNING file_id
)
SELECT coalesce(json_agg(file_id), '[]') FROM dropped;

-- name: add_found
INSERT INTO found_segments (season_id, file_id, audio_signature, type, ordinal, start_ms, end_ms, source)
SELECT season.key::uuid, file_id, audio_signature, segment.*
FROM jsonb_each(%(seasons)s) AS season,
     jsonb_to_recordset(season.value) AS file (file_id uuid, audio_signature text, segments jsonb),
     jsonb_to_recordset(file.segments)
         AS segment (type text, ordinal integer, start_ms integer, end_ms integer, source text);

-- name: edit
INSERT INTO edited_segments (file_id, type, ordinal, start_ms, end_ms)
VALUES (%(file_id)s, %(type)s, %(ordinal)s, %(start_ms)s, %(end_ms)s)
ON CONFLICT (file_id, type, ordinal) DO UPDATE
SET start_ms = excluded.start_ms, end_ms = excluded.end_ms;

-- name: revert
DELETE FROM edited_segments WHERE (file_id, type, ordinal) = (%(file_id)s, %(type)s, %(ordinal)s);

-- name: set_search
INSERT INTO segment_searches VALUES (%(show_id)s, %(intro_within_seconds)s, %(language)s)
ON CONFLICT (show_id) DO UPDATE
SET intro_within_seconds = excluded.intro_within_seconds, language = excluded.language;

-- name: seasons
SELECT to_json(ARRAY(SELECT id FROM items WHERE parent_id = %(show_id)s AND type = 'season'));
