SELECT * FROM inquiries WHERE job = 'musicbrainz'
