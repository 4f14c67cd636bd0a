-- name: set
INSERT INTO conditions VALUES (%(id)s, %(topic)s, %(text)s)
ON CONFLICT (library_id, topic) DO UPDATE SET message = excluded.message;

-- name: clear
DELETE FROM conditions WHERE library_id IS NOT DISTINCT FROM %(id)s AND topic = %(topic)s;
