-- name: claims
SELECT * FROM nodes ORDER BY name;

-- name: lent_jobs
SELECT coalesce(json_object_agg(job, lent_to), '{}') FROM lent_jobs WHERE node = %(node)s;

-- name: loans
SELECT * FROM loans ORDER BY helper, library, job;

-- name: foreign_directories
SELECT directories.id, node, root, stamp, libraries.name AS library
FROM directories JOIN libraries ON libraries.id = library_id
WHERE node <> %(node)s AND type = %(type)s AND state = 'active'
ORDER BY node, root;

-- name: ocr_models
SELECT to_json(ARRAY(SELECT model FROM ocr_languages WHERE node = %(node)s AND installed));

-- name: parked_for
SELECT coalesce(json_object_agg(job, ids), '{}')
FROM (
    SELECT job, json_agg(subject_id) AS ids FROM parked
    WHERE starts_with(reason, %(reason)s) GROUP BY job
) jobs;
