-- Pictures in a node's cache: stills, embedded covers and downloads.
CREATE TABLE artwork (
    image_id uuid NOT NULL,          -- The artifact's hash.
    item_id uuid NOT NULL,
    origin_id uuid NOT NULL,         -- A file, which must be there for it to count, or the item.
    source text NOT NULL,            -- embedded, still, or a provider's name.
    role text NOT NULL,
    node text NOT NULL,
    artifact text NOT NULL,
    PRIMARY KEY (origin_id, source, item_id, role, image_id)
);
CREATE INDEX ON artwork (item_id);
CREATE INDEX ON artwork (image_id);

CREATE TABLE chosen_artwork (
    item_id uuid NOT NULL,
    role text NOT NULL,
    image_id uuid NOT NULL,
    PRIMARY KEY (item_id, role)
);

-- Every picture of an item. Unless a person chose one, the lowest rank of a role is shown.
CREATE VIEW images AS
SELECT id AS image_id, item_id, role, 'local' AS source, 1 AS rank, NULL AS node, NULL AS artifact
FROM files
WHERE kind = 'image' AND role IS NOT NULL AND missing_since IS NULL
UNION ALL
SELECT image_id, artwork.item_id, artwork.role, source,
       CASE source WHEN 'embedded' THEN 2 WHEN 'still' THEN 4 ELSE 3 END, node, artifact
FROM artwork LEFT JOIN files ON files.id = artwork.origin_id
WHERE files.missing_since IS NULL;
