-- Pictures that a provider no longer lets us keep. The janitor deletes them even in a dry run.
CREATE TABLE withdrawn_artifacts (
    artifact text PRIMARY KEY
);
