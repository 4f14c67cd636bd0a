SELECT * FROM inquiries WHERE job = 'tmdb'
