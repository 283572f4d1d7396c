"""Writers of atlases, one module a format."""
