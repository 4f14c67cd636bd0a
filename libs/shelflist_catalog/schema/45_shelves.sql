-- Items that are regrouped together: a folder's tagged tracks or comics, or an author's books.
CREATE TABLE shelved_items (
    item_id uuid PRIMARY KEY,
    shelf_id uuid NOT NULL
);
CREATE INDEX ON shelved_items (shelf_id);
