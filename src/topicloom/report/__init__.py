"""Tables, figures and the HTML report, drawn from score files alone.

A track is a module `topicloom.report.TRACK` with `section(folder: Path) -> Section`.
"""
