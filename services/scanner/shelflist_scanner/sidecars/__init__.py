"""What the files beside the media say. Bytes in, records out: the walk does the reading."""
