"""Finding a table of a section, and a cell of a table."""

from topicloom.report.tables import Table


def item(section, name, kind=Table):
    [found] = [own for own in section.items if own.name == name and isinstance(own, kind)]
    return found


def cell(table, row, heading):
    labels = [own.full_label for own in table.headings]
    [cells] = [cells for cells in table.cells if cells[0].value == row]
    return cells[labels.index(heading)]
