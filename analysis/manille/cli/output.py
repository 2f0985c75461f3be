"""Writing a result in the format that was asked for."""

import sys

import click

from manille.api.analysis import Analysis

INTERRUPTED = 130


def write(text: str) -> None:
    from manille.report.terminal import spelt_for

    click.echo(spelt_for(sys.stdout.encoding, text), nl=False)


def print_analysis(analysis: Analysis, output_format: str) -> None:
    from rich.console import Console

    from manille.report import records, screens, wording

    findings = analysis._findings
    if output_format == "table":
        screens.show_analysis(findings, Console())
    else:
        for warning in wording.warnings(findings):
            click.echo(warning, err=True)
        is_json = output_format == "json"
        write(
            records.as_json(records.analysis_record(findings))
            if is_json
            else records.as_csv(records.option_rows(findings))
        )
    if not analysis.complete:
        raise click.exceptions.Exit(INTERRUPTED)
