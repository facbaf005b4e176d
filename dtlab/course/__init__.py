"""The lessons as files: copy them, open them, check them and refresh them."""
