"""What the explorers do, with no widgets in it: each module keeps a state or builds a view."""
