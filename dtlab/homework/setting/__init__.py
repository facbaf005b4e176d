"""From a roster to a problem for each student, as a notebook and on paper."""
