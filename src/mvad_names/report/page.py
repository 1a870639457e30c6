"""The findings as one HTML page that loads nothing from elsewhere."""

import base64

import jinja2

from mvad_names.report.captions import SAMPLES
from mvad_names.report.findings import SURE, Findings
from mvad_names.report.screen_time import COLUMNS
from mvad_names.report.summary import next_steps
from mvad_names.report.wording import clock, counted, number, part, percent, roughly

MAX_ROWS = 200  # of skipped files, caption files, unmatched decisions or notes


def render_page(findings: Findings) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("mvad_names.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        function.__name__: function for function in (number, part, percent, clock, counted, roughly)
    }
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    environment.globals |= {"max_rows": MAX_ROWS, "columns": COLUMNS, "sure": SURE, "max_samples": SAMPLES}
    return environment.get_template("report.html").render(
        vars(findings), params=findings.about.parameters, stand_in=findings.stand_in, steps=list(next_steps(findings))
    )
