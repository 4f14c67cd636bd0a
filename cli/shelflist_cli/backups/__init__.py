"""Taking an instance into one file, and bringing it back."""
