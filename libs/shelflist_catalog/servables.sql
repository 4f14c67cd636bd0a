-- name: file
SELECT library_id, directory_id, node, location, revision, kind, language
FROM live_files
JOIN libraries ON libraries.id = library_id AND libraries.state = 'active'
WHERE live_files.id = %(id)s;

-- name: artwork
SELECT DISTINCT library_id, node, artifact AS name
FROM artwork JOIN items ON items.id = item_id
WHERE image_id = %(id)s AND live;

-- name: extracted_subtitle
SELECT library_id, results.node, track.artifact AS name
FROM live_files file
JOIN libraries ON libraries.id = library_id AND libraries.state = 'active'
JOIN results ON (subject_id, job) = (file.id, 'subtitles')
CROSS JOIN jsonb_to_recordset(value -> 'tracks') AS track (index integer, artifact text)
WHERE file.id = %(id)s AND track.index = %(stream)s AND track.artifact IS NOT NULL;

-- name: frame_rate
SELECT stream -> 'frame_rate'
FROM files subtitle
JOIN files video ON video.item_id = subtitle.item_id AND video.missing_since IS NULL
JOIN results ON (subject_id, job) = (video.id, 'probe')
CROSS JOIN jsonb_array_elements(value -> 'streams') AS stream
WHERE subtitle.id = %(id)s AND stream ? 'frame_rate' AND NOT stream ? 'cover_art'
ORDER BY video.path IS DISTINCT FROM subtitle.accompanies, video.size DESC
LIMIT 1;
