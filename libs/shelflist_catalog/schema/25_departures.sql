-- The files, items and runs that a departure has deleted, kept until it ends.
CREATE TABLE swept_ids (
    id uuid PRIMARY KEY,
    library_id uuid NOT NULL
);
