-- name: drop_retired_jobs
DELETE FROM orders WHERE job <> ALL(%(jobs)s::text[]);

-- name: open_orders
SELECT * FROM orders;

-- name: add
INSERT INTO orders (id, job, scope, library_id, subject_ids, body, trace)
VALUES (%(id)s, %(job)s, %(scope)s, %(library_id)s, %(subject_ids)s, %(body)s, %(trace)s);

-- name: close
DELETE FROM orders WHERE id = ANY(%(ids)s::uuid[]);

-- name: mark_sent
UPDATE orders SET sent_as = sent.value::bigint
FROM jsonb_each_text(%(sent)s) AS sent WHERE id = sent.key::uuid;
