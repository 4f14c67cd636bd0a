SELECT * FROM inquiries WHERE job = 'wikimedia'
