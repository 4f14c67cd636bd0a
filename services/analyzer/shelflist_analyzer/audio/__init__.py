"""Music and audiobooks: tags, chapters and stream facts."""
