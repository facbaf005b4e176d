"""Tables and trees in files: bundled, generated, read and saved."""
