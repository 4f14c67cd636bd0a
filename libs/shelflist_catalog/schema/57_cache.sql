-- Pictures that a provider no longer lets us keep. The janitor deletes them even in a dry run.
CREATE TABLE withdrawn_artifacts (
    node text NOT NULL,
    artifact text NOT NULL,
    PRIMARY KEY (node, artifact)
);
