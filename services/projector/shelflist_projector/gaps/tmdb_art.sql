SELECT * FROM picture_wants WHERE job = 'tmdb_art'
