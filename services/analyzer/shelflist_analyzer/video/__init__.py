"""The jobs that read video files: probe, stills, crop and subtitles."""
