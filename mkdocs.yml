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
  - Art: [sheets.md, formats.md, clips.md, prerendering.md, studio.md, notebooks.md]
  - Games: [sprites.md, characters.md, games.md, loop.md, guests.md]
  - Sharing: [web.md, export.md, atlases.md]
  - Facts: [speed.md, limits.md, reference.md, architecture.md]
