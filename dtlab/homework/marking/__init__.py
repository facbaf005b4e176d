"""From the files that were handed in to a mark for each answer."""
