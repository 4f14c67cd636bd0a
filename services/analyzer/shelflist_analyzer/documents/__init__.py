"""Books and comics: their own metadata, page counts and covers."""
