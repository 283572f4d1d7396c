"""Building and serving a site that runs a game, and the page's JavaScript."""
