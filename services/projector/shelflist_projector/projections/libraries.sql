-- name: add_nodes
INSERT INTO nodes (name) SELECT unnest(%(names)s::text[]) ON CONFLICT DO NOTHING;

-- name: upsert_libraries
INSERT INTO libraries (id, name, type, options)
SELECT * FROM jsonb_to_recordset(%(facts)s)
    AS fact (library_id uuid, name text, type text, options jsonb)
ON CONFLICT (id) DO UPDATE SET name = excluded.name, options = excluded.options;

-- name: upsert_directories
INSERT INTO directories (id, library_id, node, root)
SELECT * FROM jsonb_to_recordset(%(facts)s)
    AS fact (directory_id uuid, library_id uuid, node text, root text)
ON CONFLICT (id) DO UPDATE SET root = excluded.root;
