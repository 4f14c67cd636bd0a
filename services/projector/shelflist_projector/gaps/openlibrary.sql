SELECT * FROM inquiries WHERE job = 'openlibrary'
