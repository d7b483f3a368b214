"""Each platform has a folder here, whose `PLATFORM` is its entry in the registry. Nothing here knows Django."""
