CREATE TABLE lent_jobs (
    node text NOT NULL,
    job text NOT NULL,
    lent_to text[] NOT NULL,
    PRIMARY KEY (node, job)
);

-- Each directory of another node that a helper does a job for.
CREATE VIEW loans AS
SELECT lent.node AS helper, lent.job, directories.node AS owner, directories.id AS directory_id,
       libraries.name AS library, libraries.type AS library_type, wanted
FROM lent_jobs lent
CROSS JOIN unnest(lent.lent_to) AS wanted
JOIN directories ON directories.node <> lent.node
JOIN libraries ON libraries.id = directories.library_id AND libraries.state = 'active'
WHERE lower(wanted) = lower(libraries.name)
   OR rtrim(wanted, '/') = directories.node || ':' || rtrim(directories.root, '/');
