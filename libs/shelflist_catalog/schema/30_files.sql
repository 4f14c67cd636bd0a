-- A directory's top-level folders, by the digest of all they held when last walked.
CREATE TABLE trees (
    directory_id uuid NOT NULL,
    name text NOT NULL,
    digest text,
    skipped jsonb,
    PRIMARY KEY (directory_id, name)
);

CREATE TABLE files (
    id uuid PRIMARY KEY,
    library_id uuid NOT NULL,
    directory_id uuid NOT NULL,
    item_id uuid,
    size bigint NOT NULL,
    mtime_ns bigint NOT NULL,
    inode bigint NOT NULL,
    reading bigint NOT NULL,
    added_at timestamptz NOT NULL,
    missing_since timestamptz,       -- Swept files are hidden, not forgotten.
    force integer NOT NULL DEFAULT 0,
    part integer,
    disc integer,
    track integer,
    forced boolean NOT NULL,
    hearing_impaired boolean NOT NULL,
    tree text NOT NULL,
    path text COLLATE "C" NOT NULL,  -- Not indexed: a path can be longer than an index entry.
    kind text NOT NULL,
    role text,
    rule text NOT NULL,
    accompanies text,
    edition text,
    language text,
    marks jsonb,
    error text
);
CREATE INDEX ON files (directory_id, tree);
CREATE INDEX ON files (item_id);

-- The second and third episodes of a file that holds several.
CREATE TABLE further_episodes (
    file_id uuid NOT NULL,
    item_id uuid NOT NULL,
    ordinal integer NOT NULL,
    PRIMARY KEY (file_id, ordinal)
);
CREATE INDEX ON further_episodes (item_id);

-- Every file of an item, hidden ones too. The ordinal is the item's slice of the file.
CREATE VIEW item_files AS
SELECT item_id, id AS file_id, 0 AS ordinal, added_at, missing_since FROM files
UNION ALL
SELECT further.item_id, files.id, further.ordinal, files.added_at, files.missing_since
FROM further_episodes further JOIN files ON files.id = further.file_id;

-- The files that are there, with what a gap query needs.
CREATE VIEW live_files AS
SELECT files.*,
       directories.node,
       directories.id::text AS scope,
       concat_ws(':', size, mtime_ns, force) AS revision,
       directories.root || '/' || path AS location
FROM files JOIN directories ON directories.id = files.directory_id
WHERE missing_since IS NULL AND kind <> 'ledger';
