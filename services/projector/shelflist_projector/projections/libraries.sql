-- name: claim_name
INSERT INTO nodes (name, holder, place) VALUES (%(node)s, %(holder)s, %(place)s)
ON CONFLICT (name) DO UPDATE SET holder = excluded.holder, place = excluded.place
WHERE nodes.holder IS NULL OR %(takes_over)s;

-- name: lend_jobs
INSERT INTO lent_jobs (node, job, lent_to)
SELECT * FROM jsonb_to_recordset(%(facts)s) AS fact (node text, job text, lent_to text[])
ON CONFLICT (node, job) DO UPDATE SET lent_to = excluded.lent_to;

-- name: upsert_libraries
INSERT INTO libraries (id, name, type, options)
SELECT * FROM jsonb_to_recordset(%(facts)s)
    AS fact (library_id uuid, name text, type text, options jsonb)
ON CONFLICT (id) DO UPDATE SET name = excluded.name, options = excluded.options;

-- name: upsert_directories
INSERT INTO directories (id, library_id, node, root, stamp)
SELECT * FROM jsonb_to_recordset(%(facts)s)
    AS fact (directory_id uuid, library_id uuid, node text, root text, stamp text)
ON CONFLICT (id) DO UPDATE SET root = excluded.root, stamp = excluded.stamp;
