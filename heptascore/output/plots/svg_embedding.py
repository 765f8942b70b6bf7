"""A chart as inline SVG, in which a page can select and highlight an athlete."""

import re

import lxml.etree
import numpy as np

from heptascore.output.plots.canvas import PAGE_WIDTH, HitRegion
from heptascore.output.plots.figure import Chart, ChartFigure
from heptascore.output.plots.style import POINTS_PER_INCH

_SVG_NAMESPACE = "{http://www.w3.org/2000/svg}"
_ID_REFERENCE_PREFIX = re.compile(r"^((?:url\()?#)")


def embed_svg(name: str, chart: Chart) -> dict[str, str]:
    """Return the `name`, `svg` and `description` that a template needs. `name` must be unique in the page."""
    figure = chart.create_figure(PAGE_WIDTH)
    parser = lxml.etree.XMLParser(remove_comments=True, remove_blank_text=True)
    svg = lxml.etree.fromstring(figure.render_image("svg"), parser)
    # Style sheets and ids are global to the page.
    lxml.etree.strip_elements(svg, f"{_SVG_NAMESPACE}style", f"{_SVG_NAMESPACE}metadata")
    _add_id_prefix(svg, f"{name}-")
    del svg.attrib["width"]
    del svg.attrib["height"]
    for region in figure.hit_regions:
        attributes = {"data-who": str(region.row_number), "points": _format_polyline_points(figure, region)}
        lxml.etree.SubElement(svg, f"{_SVG_NAMESPACE}polyline", attributes)
    return {"name": name, "svg": lxml.etree.tostring(svg, encoding="unicode"), "description": chart.description}


def _add_id_prefix(svg: lxml.etree._Element, prefix: str) -> None:
    """Add `prefix` to every id in `svg`, and to every reference to an id."""
    for element in svg.iter():
        for attribute, value in element.items():
            if attribute == "id":
                element.set(attribute, prefix + value)
            else:
                element.set(attribute, _ID_REFERENCE_PREFIX.sub(rf"\1{prefix}", value))


def _format_polyline_points(figure: ChartFigure, region: HitRegion) -> str:
    """Return the vertices of `region` in SVG coordinates, which are points from the top left corner."""
    # Each vertex is repeated, so that a single point is also a valid polyline.
    vertices = np.atleast_2d(region.vertices).repeat(2, axis=0)
    points = region.axes.transData.transform(vertices) * POINTS_PER_INCH / figure.dpi
    height = figure.get_figheight() * POINTS_PER_INCH
    return " ".join(f"{point_x:.1f},{height - point_y:.1f}" for point_x, point_y in points)
