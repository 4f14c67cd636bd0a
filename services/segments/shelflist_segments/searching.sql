-- name: inventory
SELECT input_key, inventory FROM season_inventories WHERE season_id = %(id)s;
