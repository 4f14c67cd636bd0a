"""Media, images, subtitles and the insides of books, served by id through signed URLs."""
