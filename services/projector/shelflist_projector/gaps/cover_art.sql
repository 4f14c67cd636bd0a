SELECT * FROM picture_wants WHERE job = 'cover_art'
