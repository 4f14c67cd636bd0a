SELECT season_id AS subject_id, library_id, scope, input_key, '{}'::jsonb AS spec, NULL AS blocked
FROM season_inventories
