-- Items as facts name them, which is also their lowest layer.
CREATE TABLE named_items (
    id uuid PRIMARY KEY,
    key_id uuid NOT NULL,            -- Derived from library and natural key; a rename changes it.
    library_id uuid,                 -- Null for a person whom only a provider knows.
    parent_id uuid,
    regrouped_parent_id uuid,        -- Set where tags overrule the path.
    force integer NOT NULL DEFAULT 0,
    type text NOT NULL,
    description json NOT NULL,       -- A Description, here and below. Mostly read whole.
    people json NOT NULL             -- An id for each of its credits, here and below.
);
CREATE INDEX ON named_items (parent_id) WHERE parent_id IS NOT NULL;
CREATE UNIQUE INDEX ON named_items (key_id) WHERE key_id <> id;

-- For lookups by key. Few items were ever renamed, so the primary key serves for the rest.
CREATE VIEW keyed_items AS
SELECT id AS key_id, id, library_id, type, description FROM named_items WHERE key_id = id
UNION ALL
SELECT key_id, id, library_id, type, description FROM named_items WHERE key_id <> id;

-- The person who has a provider's id in a library.
CREATE TABLE person_aliases (
    key_id uuid PRIMARY KEY,
    person_id uuid NOT NULL
);

CREATE TABLE layers (
    item_id uuid NOT NULL,
    origin_id uuid NOT NULL,         -- A file, which must be there for it to count, or the item.
    source text NOT NULL,            -- edit, nfo, liken, tags, or a provider's name.
    language text NOT NULL,          -- Empty, except for a provider's translation.
    description json NOT NULL,
    people json NOT NULL,
    cleared json NOT NULL,           -- Fields that lower layers may not fill.
    PRIMARY KEY (origin_id, item_id, source, language)
);
CREATE INDEX ON layers (item_id);
CREATE INDEX edits ON layers (item_id) WHERE source = 'edit';

-- What a `.liken` folder says of a title's identification.
CREATE TABLE ledger_notes (
    item_id uuid NOT NULL,
    origin_id uuid NOT NULL,
    candidates jsonb NOT NULL,
    attempts jsonb NOT NULL,
    PRIMARY KEY (origin_id, item_id)
);
CREATE INDEX ON ledger_notes (item_id);

-- Items as readers see them: a pure function of the tables above and of files.
CREATE TABLE items (
    id uuid PRIMARY KEY,
    library_id uuid,
    parent_id uuid,
    added_at timestamptz,
    number double precision,
    disc integer,
    year integer,
    live boolean NOT NULL,           -- It has a file, a live child or a live credit.
    type text NOT NULL,
    title text NOT NULL,
    sort_key text COLLATE "C" NOT NULL,
    description jsonb NOT NULL,
    people uuid[] NOT NULL,
    sources json NOT NULL,           -- Field to source; a field not listed came from the name.
    translations json NOT NULL,      -- Language to the text that differs in it, with its sources.
    unidentified boolean NOT NULL,
    words tsvector NOT NULL DEFAULT ''
);
CREATE INDEX ON items (parent_id) WHERE parent_id IS NOT NULL;
CREATE INDEX ON items USING gin (people) WITH (gin_pending_list_limit = 256)
    WHERE live AND people <> '{}';
CREATE INDEX titles ON items (library_id, unidentified)
    WHERE live AND type IN ('movie', 'show', 'album', 'book', 'comic_series');

-- What a typo may stand for. A word that no item has any longer stays, and finds nothing.
CREATE TABLE vocabulary (
    word text COLLATE "C" PRIMARY KEY
);

-- How far the two streams, added up, had got when an item, its files or their results last changed.
CREATE TABLE item_changes (
    item_id uuid PRIMARY KEY,
    revision bigint NOT NULL
);

-- An item and all beneath it. Beneath a person are their albums and books.
CREATE FUNCTION item_family(top uuid) RETURNS TABLE (id uuid) LANGUAGE sql STABLE AS $$
    WITH RECURSIVE family AS (
        SELECT id FROM items WHERE id = top
        UNION
        SELECT id FROM items
        WHERE live AND people <> '{}' AND people @> ARRAY[top] AND type IN ('album', 'book')
        UNION
        SELECT items.id FROM items JOIN family ON items.parent_id = family.id
    )
    SELECT id FROM family
$$;
