-- name: create
INSERT INTO tokens (id, name, role, library_ids, digest, created_at)
SELECT * FROM jsonb_to_recordset(%(facts)s)
    AS fact (id uuid, name text, role text, library_ids uuid[], digest text, at timestamptz)
ON CONFLICT DO NOTHING;

-- name: revoke
UPDATE tokens SET revoked = true WHERE id = ANY(%(ids)s::uuid[]);
