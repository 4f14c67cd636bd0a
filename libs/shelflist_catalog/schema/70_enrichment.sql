-- Each provider's job that some node has offered.
CREATE TABLE provider_jobs (
    job text PRIMARY KEY,
    node text NOT NULL,
    is_on boolean NOT NULL,
    languages text[] NOT NULL,
    types text[] NOT NULL,           -- Of the items that it is about.
    waits_for text[] NOT NULL,       -- The jobs that read what an item is looked up by.
    paused text                      -- Why, and what would help.
);

-- The ANSWERS stream: the latest text of each provider's record.
CREATE TABLE answers (
    id uuid PRIMARY KEY GENERATED ALWAYS AS (md5(record)::uuid) STORED,
    record text NOT NULL UNIQUE,
    answered_at timestamptz NOT NULL,
    overdue boolean NOT NULL DEFAULT false,
    sheet jsonb                      -- Null once it is dropped.
);

-- Only TMDB limits how long its text may be kept.
CREATE VIEW perishable_answers AS
SELECT id, answered_at, overdue FROM answers WHERE sheet IS NOT NULL AND starts_with(record, 'tmdb.');

CREATE TABLE matches (
    item_id uuid NOT NULL,
    job text NOT NULL,
    matched_at timestamptz NOT NULL,
    records text[] NOT NULL,
    match jsonb NOT NULL,            -- A Match.
    episode jsonb,                   -- Which episode in its season's records, as an EpisodeClue.
    PRIMARY KEY (item_id, job)
);
CREATE INDEX ON matches USING gin (records) WITH (fastupdate = off);
CREATE INDEX undecided ON matches ((match ->> 'shortlist')) WHERE match ? 'candidates';

-- The results that are asked for again after a time.
CREATE TABLE renewals (
    subject_id uuid NOT NULL,
    job text NOT NULL,
    due_at timestamptz NOT NULL,
    PRIMARY KEY (subject_id, job)
);
CREATE INDEX ON renewals (due_at);

-- Items that were refreshed by name. Of cast and crew, only these are looked up one by one.
CREATE TABLE singled_out (
    id uuid PRIMARY KEY
);

CREATE TABLE downloads (
    item_id uuid NOT NULL,
    source text NOT NULL,
    role text NOT NULL,
    digest text NOT NULL,
    node text NOT NULL,
    artifact text NOT NULL,
    downloaded_at timestamptz NOT NULL,
    PRIMARY KEY (item_id, source, role)
);

-- This table and the next follow from matches and answers, as the providers' layers do.
CREATE TABLE provider_credits (
    item_id uuid NOT NULL,
    name_key uuid NOT NULL,          -- The keys that this person would have in the item's library.
    id_key uuid NOT NULL
);
CREATE INDEX ON provider_credits (item_id);
CREATE INDEX ON provider_credits (name_key);
CREATE INDEX ON provider_credits (id_key);

CREATE TABLE offered_pictures (
    item_id uuid NOT NULL,
    source text NOT NULL,
    role text NOT NULL,
    origin_id uuid NOT NULL,         -- The item, or for a portrait an item that credits the person.
    urls jsonb NOT NULL,
    PRIMARY KEY (item_id, source, role, origin_id)
);
CREATE INDEX ON offered_pictures (origin_id);

-- What a person must choose from, found by a provider's job or listed in `.liken`.
-- Candidates whose text was dropped keep their ids.
CREATE VIEW open_choices AS
SELECT items.id AS item_id, items.library_id, items.type, listed.source, listed.candidates
FROM (
    SELECT item_id, job AS source, coalesce(
        (SELECT sheet FROM answers WHERE record = match ->> 'shortlist'), match
    ) -> 'candidates' AS candidates
    FROM matches WHERE match ? 'candidates'
    UNION ALL
    SELECT ledger_notes.item_id, 'liken', candidates
    FROM ledger_notes JOIN files ON files.id = ledger_notes.origin_id
    WHERE candidates <> '[]' AND files.missing_since IS NULL
) listed
JOIN items ON items.id = listed.item_id
WHERE items.live AND CASE
    WHEN listed.source = 'liken' THEN NOT items.description ? 'provider_ids'
    ELSE NOT coalesce(items.description -> 'provider_ids', '{}')
             ?| ARRAY(SELECT jsonb_object_keys(listed.candidates -> 0 -> 'provider_ids'))
END;

CREATE VIEW waiting_items AS
SELECT DISTINCT item_id AS id, library_id FROM open_choices
WHERE type IN ('movie', 'show', 'album', 'book', 'comic_series');
