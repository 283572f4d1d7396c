"""Build a site of every example, each beside its source: `python tools/gallery.py site`."""

import ast
import html
import sys
from pathlib import Path

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from flipcel.examples import scripts
from flipcel.web.contents.folder import SITE_FOLDER
from flipcel.web.runtime import get_runtime
from flipcel.web.site import SIGNATURE, Builder, write_site

STYLE = """
body { max-width: 90rem; margin: 0 auto; padding: 1rem 2rem; background: #161226; color: #eee;
       font: 1rem/1.5 system-ui, sans-serif; color-scheme: dark }
a { color: #ffc93f; text-decoration: none }
main { display: grid; gap: 2rem; grid-template-columns: repeat(auto-fill, minmax(min(100%, var(--column)), 1fr)) }
main a { color: inherit } main a b { color: #ffc93f }
img, iframe { width: 100%; aspect-ratio: 16 / 9; border: 0; background: #000; border-radius: 6px }
img { object-fit: contain; image-rendering: pixelated }
iframe { position: sticky; top: 1rem }
pre { margin: 0; overflow-x: auto; font-size: 0.8rem }
"""


def gallery(builder):
    """The site's files. All the games share one runtime, so that a visitor downloads it once."""
    files, cards = dict(builder.common), []
    for name, script in scripts().items():
        source = script.read_text("utf-8")
        page = builder.page(script, root="..")
        files |= {f"{name}/{path}": data for path, data in page.files.items()}
        summary = html.escape((ast.get_docstring(ast.parse(source)) or "").partition("\n")[0])
        code = highlight(source, PythonLexer(), HtmlFormatter(style="github-dark", noclasses=True, nobackground=True))
        game = f'<iframe src="{name}/index.html" title="{name}" onload="this.focus()"></iframe>'
        heading = f'<h1><a href="index.html">flipcel</a> / {name}</h1><p>{summary}</p>'
        files[f"{name}.html"] = document(f"flipcel: {name}", heading, game + code, "36rem")
        poster = f'<img src="{name}/{SITE_FOLDER}/poster.png" alt="">'
        cards.append(f'<a href="{name}.html">{poster}<br><b>{name}</b><br>{summary}</a>')
    heading = "<h1>flipcel</h1><p>Each of these is one Python script, running unchanged in your browser.</p>"
    return files | {"index.html": document("flipcel: examples", heading, "\n".join(cards), "18rem")}


def document(title, heading, content, column):
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
{SIGNATURE.decode()}
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{STYLE}</style>
{heading}
<main style="--column: {column}">{content}</main>
</html>
""".encode()


if __name__ == "__main__":
    folder = Path(sys.argv[1] if sys.argv[1:] else "site")
    write_site(gallery(Builder(get_runtime())), folder)
    print(f"wrote {folder}; look at it with: python -m http.server -b 127.0.0.1 -d {folder}")
