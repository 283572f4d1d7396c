"""Where glyphs come from: TrueType and OpenType files, BMFonts and the built-in font."""
