"""The marks as a grade sheet, a page for each student, and a summary of the class."""
