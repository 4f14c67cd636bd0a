-- name: open_runs
INSERT INTO runs (id, library_id, directory_id, position, trigger, folder, accept_removals, started_at)
SELECT fact.id, directories.library_id, directories.id, run.position,
       coalesce(fact.trigger, 'request'), coalesce(fact.folder, ''),
       coalesce(fact.accept_removals, false), fact.at
FROM jsonb_to_recordset(%(runs)s) AS run (position bigint, fact jsonb),
     jsonb_to_record(run.fact) AS fact (
         id uuid, at timestamptz, directory_id uuid, trigger text, folder text, accept_removals boolean
     )
JOIN directories ON directories.id = fact.directory_id
JOIN libraries ON libraries.id = directories.library_id AND libraries.state = 'active';

-- name: finish_run
UPDATE runs SET finished_at = %(at)s, position = %(position)s, report = %(report)s
WHERE id = %(id)s AND finished_at IS NULL;

-- name: open_directories
SELECT coalesce(json_object_agg(id, directory_id), '{}')
FROM runs WHERE id = ANY(%(ids)s::uuid[]) AND finished_at IS NULL;
