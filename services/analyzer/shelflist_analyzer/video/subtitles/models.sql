-- name: is_known
SELECT to_json(bool_and(installed = (model = ANY(%(models)s::text[]))) IS true)
FROM ocr_languages WHERE node = %(node)s;

-- name: held_up
SELECT to_json(EXISTS (SELECT FROM gaps WHERE job = %(job)s AND blocked IS NOT NULL));
