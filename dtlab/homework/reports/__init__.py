"""The marks as a grade sheet, a page for each student, a summary, and files to upload."""
