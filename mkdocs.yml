site_name: flipcel
site_dir: build/manual
theme:
  name: material
  font: false
  features: [navigation.sections, content.code.copy]
markdown_extensions: [pymdownx.superfences, pymdownx.highlight]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            inherited_members: true
            merge_init_into_class: true
            separate_signature: true
            members_order: source
            filters: ["!^_"]
# Some pages link to source files outside docs/. tests/test_docs.py checks every link.
validation:
  links:
    not_found: info
nav:
  - index.md
  - Start: [tutorial.md, examples.md, coming-from.md]
  - Prepare art: [sheets.md, formats.md, clips.md, prerendering.md, studio.md, notebooks.md]
  - Make a game: [sprites.md, characters.md, games.md, levels.md, motion.md, text.md]
  - Run it: [loop.md, input.md, screens.md, saves.md, guests.md]
  - Share it: [web.md, desktop.md, export.md, atlases.md]
  - Look up: [speed.md, rendering.md, limits.md, reference.md, architecture.md]
