"""The editor page and its server.

The page holds one document of edits, a `formats.recipe.Recipe`. It sends that with each request, and draws the answer.
"""
