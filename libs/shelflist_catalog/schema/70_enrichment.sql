-- Titles with candidates that a person must choose from.
CREATE VIEW waiting_items AS
SELECT DISTINCT items.id, items.library_id
FROM ledger_notes
JOIN items ON items.id = ledger_notes.item_id
JOIN files ON files.id = ledger_notes.origin_id
WHERE items.live AND files.missing_since IS NULL
  AND candidates <> '[]' AND NOT items.description ? 'provider_ids';
