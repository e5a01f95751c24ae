"""Files on disk: open one of any supported format, and save one without ever leaving it half written."""
