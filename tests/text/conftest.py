from font_files import real_fonts  # noqa: F401
