-- name: former_places
SELECT id, directory_id, tree, kind, item_id,
       ARRAY(SELECT item_id FROM further_episodes WHERE file_id = files.id
             UNION SELECT item_id FROM layers WHERE origin_id = files.id) AS described
FROM files WHERE id = ANY(%(ids)s::uuid[]);

-- name: add_files
INSERT INTO files (
    library_id, directory_id, tree, marks, id, item_id, path, size, mtime_ns, inode, reading,
    added_at, kind, role, rule, accompanies, part, edition, disc, track, language, forced,
    hearing_impaired, error
)
SELECT %(library_id)s, %(directory_id)s,
       CASE WHEN strpos(path, '/') > 0 THEN split_part(path, '/', 1) ELSE '' END,
       nullif(marks, '[]')::jsonb, id, item_id, path, size, mtime_ns, inode, reading,
       added_at, kind, role, rule, accompanies, part, edition, disc, track, language, forced,
       hearing_impaired, error
FROM {rows} file;

-- name: replace_files
ON CONFLICT (id) DO UPDATE
SET (directory_id, tree, forced, hearing_impaired, item_id, path, size, mtime_ns, inode, reading,
     kind, role, rule, accompanies, part, edition, disc, track, language, marks, error)
  = (excluded.directory_id, excluded.tree, excluded.forced, excluded.hearing_impaired,
     excluded.item_id, excluded.path, excluded.size, excluded.mtime_ns, excluded.inode,
     excluded.reading, excluded.kind, excluded.role, excluded.rule, excluded.accompanies,
     excluded.part, excluded.edition, excluded.disc, excluded.track, excluded.language,
     excluded.marks, excluded.error),
    added_at = least(files.added_at, excluded.added_at),
    missing_since = NULL;

-- name: drop_further_episodes
DELETE FROM further_episodes WHERE file_id = ANY(%(ids)s::uuid[]);

-- name: add_further_episodes
INSERT INTO further_episodes
SELECT * FROM jsonb_populate_recordset(NULL::further_episodes, %(episodes)s);

-- name: follow_moves
-- What was read from inside a file goes with it to its new item.
WITH move AS (
    SELECT * FROM jsonb_to_recordset(%(moves)s) AS move (id uuid, old uuid, new uuid)
), moved_layers AS (
    UPDATE layers SET item_id = move.new FROM move
    WHERE origin_id = move.id AND item_id = move.old AND source = 'tags'
)
UPDATE artwork SET item_id = move.new FROM move
WHERE origin_id = move.id AND item_id = move.old
  AND NOT EXISTS (SELECT FROM artwork other WHERE other.origin_id = move.id AND other.item_id = move.new);

-- name: drop_ledger_notes
DELETE FROM ledger_notes WHERE origin_id = ANY(%(ids)s::uuid[]);

-- name: add_ledger_notes
INSERT INTO ledger_notes SELECT * FROM jsonb_populate_recordset(NULL::ledger_notes, %(notes)s);

-- name: upsert_trees
INSERT INTO trees (directory_id, name, digest, skipped)
SELECT * FROM jsonb_to_recordset(%(trees)s)
    AS tree (directory_id uuid, name text, digest text, skipped jsonb)
ON CONFLICT (directory_id, name) DO UPDATE
SET digest = excluded.digest, skipped = coalesce(excluded.skipped, trees.skipped);

-- name: rename_items
-- A key that another item already has stays with that item.
UPDATE named_items SET key_id = owner.key::uuid
FROM jsonb_each_text(%(owners)s) AS owner
WHERE id = owner.value::uuid
  AND NOT EXISTS (SELECT FROM keyed_items taken WHERE taken.key_id = owner.key::uuid);

-- name: sweep
UPDATE files SET missing_since = %(at)s WHERE id = ANY(%(ids)s::uuid[]) AND missing_since IS NULL;

-- name: in_directory
SELECT to_json(ARRAY(SELECT id FROM files WHERE directory_id = %(directory_id)s));

-- name: drop_directory
-- Returns its open orders, which no worker will take.
WITH dropped_trees AS (DELETE FROM trees WHERE directory_id = %(directory_id)s),
     dropped_runs AS (DELETE FROM runs WHERE directory_id = %(directory_id)s),
     dropped AS (DELETE FROM directories WHERE id = %(directory_id)s)
SELECT to_json(ARRAY(SELECT id FROM orders WHERE scope = %(directory_id)s::uuid::text));
