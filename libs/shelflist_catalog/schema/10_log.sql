-- One row: how much of the log this catalog holds.
CREATE TABLE progress (
    generation uuid NOT NULL,        -- New with every rebuild.
    schema_version text NOT NULL,
    log_identity text NOT NULL,
    position bigint NOT NULL DEFAULT 0,
    fact_id uuid,                    -- Of the fact at that position.
    answer_position bigint NOT NULL DEFAULT 0,
    revision bigint NOT NULL DEFAULT 0,  -- Counts commits.
    log_bytes bigint NOT NULL DEFAULT 0,
    log_time timestamptz NOT NULL DEFAULT 'epoch',  -- Of the newest fact.
    planned_by text                  -- The jobs' version; null while some gaps are yet to be found.
);

-- Every fact applied, so that a repeat changes nothing.
CREATE TABLE applied_facts (
    id uuid PRIMARY KEY
);

CREATE TABLE skipped_facts (
    position bigint NOT NULL,
    subject text NOT NULL,
    reason text NOT NULL
);
