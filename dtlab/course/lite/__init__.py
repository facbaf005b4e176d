"""The course in JupyterLite, where Python runs in the student's browser.

On the teacher's computer, building.py puts together contents.py's files and packages.py's Python.
In the browser, extension/ is the page's side, and kernel.py and carrying.py are Python's.
"""
