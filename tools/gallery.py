"""Build a site of every example, each beside its source: `python tools/gallery.py site`."""

import ast
import html
import io
import sys
from pathlib import Path

from PIL import Image
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from flipcel.examples import scripts
from flipcel.web.contents.folder import SITE_FOLDER
from flipcel.web.runtime import get_runtime
from flipcel.web.site import Builder, write_site

STYLE = """
body { max-width: 120rem; margin: 0 auto; padding: 0.5rem 1rem 2rem; background: #161226; color: #eee;
       font: 1rem/1.5 system-ui, sans-serif; color-scheme: dark }
h1 { margin: 0.25rem 0; font-size: 1.5rem }
p { margin: 0 0 0.75rem }
a { color: #ffc93f; text-decoration: none }
main { display: grid; gap: 1.5rem; align-items: start }
.cards { grid-template-columns: repeat(auto-fill, minmax(min(100%, 20rem), 1fr)) }
.cards a { color: inherit } .cards b { color: #ffc93f }
img, iframe { display: block; border: 0; background: #000; border-radius: 6px }
img { width: 100%; aspect-ratio: 16 / 9; object-fit: contain; image-rendering: pixelated }
.example { grid-template-columns: minmax(0, 1fr) }
iframe { width: min(100%, 78vh * var(--shape)); aspect-ratio: var(--shape); margin: 0 auto }
pre { width: min(100%, 120ch); margin: 0 auto; font-size: 0.8rem; white-space: pre-wrap; overflow-wrap: anywhere }
@media (min-width: 110rem) {
  .example { grid-template-columns: minmax(0, 1fr) 59rem }
  iframe { position: sticky; top: 1rem }
}
/* On a phone the game takes every touch, so some of the page always shows beside it, to scroll by. */
@media (pointer: coarse) and (orientation: portrait) {
  iframe { width: 100vw; margin: 0 -1rem; border-radius: 0;
           height: min(100vw / var(--shape) + 11rem, 60svh) }  /* Touch controls need room under the picture. */
}
@media (max-height: 32rem) {
  body:has(.example) { padding-top: 0 }
  body:has(.example) header { display: flex; gap: 1rem; align-items: baseline; height: 2.25rem; white-space: nowrap }
  body:has(.example) h1 { font-size: 1rem }
  .summary { min-width: 0; overflow: hidden; text-overflow: ellipsis }
  iframe { width: 100%; height: calc(100svh - 4.5rem) }
}
"""


def gallery(builder):
    """The site's files. All the games share one runtime, so that a visitor downloads it once."""
    files, cards = dict(builder.common), []
    for name, script in scripts().items():
        source = script.read_text("utf-8")
        page = builder.page(script, root="..")
        files |= {f"{name}/{path}": data for path, data in page.files.items()}
        summary = html.escape((ast.get_docstring(ast.parse(source)) or "").partition("\n")[0])
        if script.parent.name == name:
            others = sorted(set(script.parent.glob("*.py")) - {script})
            source += "".join(f"\n\n# {path.name}\n\n{path.read_text('utf-8')}" for path in others)
        code = highlight(source, PythonLexer(), HtmlFormatter(style="github-dark", noclasses=True, nobackground=True))
        width, height = Image.open(io.BytesIO(page.files[f"{SITE_FOLDER}/poster.png"])).size
        shape = f'style="--shape: {width / height:.4f}"'
        game = f'<iframe src="{name}/index.html" title="{name}" {shape} allowfullscreen onload="this.focus()"></iframe>'
        links = f'<a href="{name}/index.html">Play full page</a> · <a href="#source">Source</a>'
        heading = f'<h1><a href="index.html">flipcel</a> / {name}</h1><p class="summary">{summary}</p><p>{links}</p>'
        files[f"{name}.html"] = document(f"flipcel: {name}", heading, f'{game}<div id="source">{code}</div>', "example")
        poster = f'<img src="{name}/{SITE_FOLDER}/poster.png" alt="">'
        cards.append(f'<a href="{name}.html">{poster}<b>{name}</b><br>{summary}</a>')
    heading = "<h1>flipcel</h1><p>Each of these is a Python program, running unchanged in your browser.</p>"
    return files | {"index.html": document("flipcel: examples", heading, "\n".join(cards), "cards")}


def document(title, heading, content, kind):
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{STYLE}</style>
<header>{heading}</header>
<main class="{kind}">{content}</main>
</html>
""".encode()


if __name__ == "__main__":
    folder = Path(sys.argv[1] if sys.argv[1:] else "site")
    write_site(gallery(Builder(get_runtime())), folder)
    print(f"wrote {folder}; look at it with: python -m http.server -b 127.0.0.1 -d {folder}")
