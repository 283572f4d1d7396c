"""XML for the formats that use it, with no entity ever expanded."""

import re
from xml.etree import ElementTree

from flipcel.errors import FlipcelError
from flipcel.formats.common.source import Source, parsing


def plain_xml(source: Source) -> str:
    """The text without its declaration, whose encoding is often untrue once an editor has saved the file."""
    if "<!ENTITY" in source.text:
        raise FlipcelError("it declares XML entities, which are never expanded; export the file again without them")
    # Free Texture Packer puts a comment first, where XML allows none.
    return re.sub(r"(?s)\A\s*(?><!--.*?-->\s*)*+<\?xml[^>]*>", "", source.text, count=1)


def parse_xml(source: Source, tag: str) -> ElementTree.Element:
    """The root element, which must be a `tag`."""
    with parsing("the XML"):
        root = ElementTree.fromstring(plain_xml(source))
    if root.tag.startswith("{"):  # Programs that write from a schema add its namespace.
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
    if root.tag != tag:
        raise FlipcelError(f"its XML is a <{root.tag}>, not a <{tag}>; export the {tag} as a file of its own")
    return root
