CREATE TABLE nodes (
    name text PRIMARY KEY,
    holder text,
    place text NOT NULL
);

CREATE TABLE libraries (
    id uuid PRIMARY KEY,
    name text NOT NULL,
    type text NOT NULL,
    options jsonb NOT NULL,
    state text NOT NULL DEFAULT 'active' CHECK (state IN ('active', 'departing', 'departed'))
);

CREATE TABLE directories (
    id uuid PRIMARY KEY,
    library_id uuid NOT NULL,
    node text NOT NULL,
    root text NOT NULL,
    stamp text
);

CREATE TABLE runs (
    id uuid PRIMARY KEY,
    library_id uuid NOT NULL,
    directory_id uuid NOT NULL,
    position bigint NOT NULL,
    trigger text NOT NULL,
    folder text NOT NULL,
    accept_removals boolean NOT NULL,
    started_at timestamptz NOT NULL,
    finished_at timestamptz,
    report jsonb                     -- A WalkReport.
);
CREATE INDEX ON runs (directory_id, position);
CREATE INDEX open_runs ON runs (directory_id, position) WHERE finished_at IS NULL;

CREATE TABLE conditions (
    library_id uuid,
    topic text NOT NULL,
    message text NOT NULL,
    UNIQUE NULLS NOT DISTINCT (library_id, topic)
);
