"""Write the run's HTML report, and end the run with a summary."""

from mvad_names.files import replacing
from mvad_names.project.report import read_findings
from mvad_names.project.stage import Stage, run
from mvad_names.report.page import render_page
from mvad_names.report.summary import summarise


def main(stage: Stage) -> None:
    findings = read_findings(stage.project)
    page, summary = stage.data / "report.html", summarise(findings)
    for path, text in ((page, render_page(findings)), (stage.data / "summary.txt", summary)):
        with replacing(path) as scratch:
            scratch.write_text(text, encoding="utf-8")
    stage.metrics(kilobytes=page.stat().st_size // 1000)
    print(f"\n{summary}\n{'Report':<9} {page}\n")


if __name__ == "__main__":
    run(main, has_folder=False)
