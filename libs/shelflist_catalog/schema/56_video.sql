-- The videos whose probe describes them as they are now.
CREATE VIEW probed_videos AS
SELECT live_files.*, results.value AS probe
FROM live_files, LATERAL (
    -- OFFSET 0: statistics from before the probes would have the join start here, and turn quadratic.
    SELECT value, input_key FROM results WHERE subject_id = live_files.id AND job = 'probe' OFFSET 0
) results
WHERE results.value IS NOT NULL AND results.input_key LIKE '%:' || live_files.revision;

-- The languages that Tesseract can read, and whether a node has their models.
CREATE TABLE ocr_languages (
    node text NOT NULL,
    language text NOT NULL,
    model text NOT NULL,
    installed boolean NOT NULL,
    PRIMARY KEY (node, language)
);
