"""The HTML pages that commands write. Users' text stays text in them."""

from collections.abc import Iterator
from typing import Any

from topicloom.terminal import printable


def render_page(package: str, **values: Any) -> Iterator[str]:
    """The package's page.html, filled in piece by piece."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(package, "."),
        autoescape=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template("page.html").generate(**values)
