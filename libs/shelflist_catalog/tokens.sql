-- name: valid
SELECT * FROM tokens WHERE NOT revoked ORDER BY created_at, id;

-- name: by_id
SELECT * FROM tokens WHERE id = %(id)s;

-- name: by_digest
SELECT * FROM tokens WHERE digest = %(digest)s;
