CREATE TABLE tokens (
    id uuid PRIMARY KEY,
    name text NOT NULL,
    role text NOT NULL CHECK (role IN ('admin', 'viewer')),
    library_ids uuid[],              -- Null for every library.
    digest text NOT NULL UNIQUE,
    created_at timestamptz NOT NULL,
    revoked boolean NOT NULL DEFAULT false
);
