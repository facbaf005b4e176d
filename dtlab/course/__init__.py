"""Copy, open, check and refresh the lessons. site/ exports them, and solution/ works any table."""
