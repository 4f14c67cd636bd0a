"""The Movie Database: movies, shows, seasons, episodes and cast."""
