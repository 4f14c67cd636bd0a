"""MusicBrainz: artists and albums, whose covers are at the Cover Art Archive."""
