-- The latest word of each job on each subject.
CREATE TABLE results (
    subject_id uuid NOT NULL,
    job text NOT NULL,
    input_key text NOT NULL,
    value jsonb,
    error text,
    node text,
    artifacts text[],
    PRIMARY KEY (subject_id, job)
);
CREATE INDEX failures ON results (job) WHERE error IS NOT NULL;
CREATE INDEX cover_failures ON results ((nullif(split_part(input_key, ':', 2), '')::uuid))
    WHERE error IS NOT NULL AND job = 'cover';
CREATE INDEX track_failures ON results (subject_id)
    WHERE job = 'subtitles' AND value @? '$.tracks[*].error';

CREATE TABLE parked (
    subject_id uuid NOT NULL,
    job text NOT NULL,
    library_id uuid,
    input_key text NOT NULL,
    reason text NOT NULL,
    parked_at timestamptz NOT NULL,
    PRIMARY KEY (subject_id, job)
);

-- What the gap queries last found. This table and the next are the planner's, not the log's.
CREATE TABLE gaps (
    subject_id uuid NOT NULL,
    library_id uuid NOT NULL,        -- The nil id where there is no library.
    position bigint NOT NULL,        -- Of the log when it opened. The newest are served first.
    job text NOT NULL,
    scope text NOT NULL,
    blocked text,                    -- Why it cannot be ordered now, and what would help.
    PRIMARY KEY (subject_id, job)
);
CREATE INDEX open_gaps ON gaps (job, library_id, scope, position DESC, subject_id)
    WHERE blocked IS NULL;

-- The outbox, and the set of open work.
CREATE TABLE orders (
    id uuid PRIMARY KEY,
    job text NOT NULL,
    scope text NOT NULL,
    library_id uuid NOT NULL,
    subject_ids uuid[] NOT NULL,
    body text NOT NULL,
    trace jsonb NOT NULL,
    sent_as bigint                   -- Its position in WORK.
);
ALTER TABLE orders ALTER body SET STORAGE EXTERNAL;  -- Too short-lived to compress.

-- Why jobs could not read files. A cover is its item's result, and its key names the file.
CREATE VIEW file_errors AS
SELECT subject_id AS file_id, job, error FROM results WHERE error IS NOT NULL AND job <> 'cover'
UNION ALL
SELECT nullif(split_part(input_key, ':', 2), '')::uuid, job, error
FROM results WHERE error IS NOT NULL AND job = 'cover'
UNION ALL
SELECT subject_id, job,
       format('Subtitle track %s: %s', track ->> 'index', track ->> 'error')
FROM results, jsonb_path_query_first(value, '$.tracks[*] ? (exists(@.error))') track
WHERE job = 'subtitles' AND value @? '$.tracks[*].error';
