SELECT * FROM picture_wants WHERE job = 'openlibrary_art'
