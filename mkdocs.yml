site_name: flipcel
site_dir: build/manual
use_directory_urls: false # So that it opens from disk.
theme:
  name: material
  font: false
  features: [navigation.sections, content.code.copy]
markdown_extensions: [pymdownx.superfences, pymdownx.highlight]
hooks: [tools/manual_links.py]
validation:
  anchors: warn
nav:
  - index.md
  - Start: [tutorial.md, recipes.md, examples.md, coming-from.md]
  - Prepare art: [sheets.md, formats.md, clips.md, prerendering.md, studio.md, notebooks.md]
  - Make a game: [sprites.md, characters.md, levels.md, bodies.md, hits.md, motion.md, camera.md, views.md]
  - Make it look good: [text.md, lights.md, effects.md]
  - Run it: [loop.md, input.md, sound.md, screens.md, menus.md, saves.md, testing.md, guests.md]
  - Share it: [web.md, desktop.md, export.md, atlases.md]
  - Look up: [speed.md, rendering.md, limits.md, reference.md, architecture.md]
