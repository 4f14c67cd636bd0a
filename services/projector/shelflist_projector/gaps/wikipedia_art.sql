SELECT * FROM picture_wants WHERE job = 'wikipedia_art'
