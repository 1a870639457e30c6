"""Write the run's HTML report, and end the run with a summary."""

from mvad_names.files import replacing
from mvad_names.project.report import read_findings
from mvad_names.project.stage import Stage, run
from mvad_names.report.page import render_page, summarise


def main(stage: Stage) -> None:
    findings = read_findings(stage.project)
    page = stage.data / "report.html"
    with replacing(page) as scratch:
        scratch.write_text(render_page(findings), encoding="utf-8")
    stage.metrics(kilobytes=page.stat().st_size // 1000)
    print(f"\n{summarise(findings)}\n{'Report':<9} {page}\n")


if __name__ == "__main__":
    run(main, has_folder=False)
