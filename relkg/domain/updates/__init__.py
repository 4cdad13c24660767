"""When a typed statement may take a fact out of the graph. The same rules check every engine's reading."""
