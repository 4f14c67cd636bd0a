CREATE TABLE segments (
    file_id uuid NOT NULL,
    type text NOT NULL CHECK (type IN ('INTRO', 'OUTRO')),
    episode_id uuid NOT NULL,
    start_ms integer NOT NULL,
    end_ms integer NOT NULL,
    source text NOT NULL,
    PRIMARY KEY (file_id, type, episode_id)
);
