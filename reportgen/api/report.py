"""A report, fresh or loaded, and what can be done with it."""

import html
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from reportgen import files
from reportgen.api.frames import EveryRow, PcaFrames, labelled, pca_frames
from reportgen.api.keywords import Keywords, OneOrMore, PathLike, ReadingKeywords
from reportgen.archive.packing import Record, as_saved, from_page, is_report, read_report
from reportgen.archive.projection import project
from reportgen.archive.record import make_record
from reportgen.archive.tables import result_tables
from reportgen.archive.verification import differences
from reportgen.dataset import no_progress
from reportgen.errors import ReportgenError
from reportgen.options import Options, analysis_options
from reportgen.study import conduct
from reportgen.tables.reader import Data, paths_of

if TYPE_CHECKING:
    from email.message import EmailMessage

    import altair as alt
    import pandas as pd

    from reportgen.charts.kit import Figure


class Report:
    """Made by `reportgen.build` or `reportgen.load`."""

    def __init__(
        self,
        content: bytes,
        name: str = "report.html",
        inputs: Sequence[Path] = (),
        figures: "Mapping[str, Figure] | None" = None,
        every_row: EveryRow | None = None,
    ) -> None:
        self._content, self._name, self._inputs = content, name, [path.absolute() for path in inputs]
        self._figures, self._every_row = figures, every_row or []

    @property
    def html(self) -> str:
        """The whole page."""
        return self._content.decode(errors="replace")

    @cached_property
    def record(self) -> Record:
        """The results, as `reportgen extract` prints them."""
        return from_page(self.html, self._name)

    @property
    def findings(self) -> list[str]:
        return [finding["text"] for finding in self.record["findings"]]

    @cached_property
    def pca(self) -> PcaFrames:
        """The components. A loaded report's `scores` are those of the rows in its page."""
        return pca_frames(self.record, self._every_row)

    @property
    def correlation(self) -> "pd.DataFrame":
        """Pearson's r among the heatmap's variables."""
        saved = self.record["correlation"]
        return labelled(saved["pearson"], saved["variables"], saved["variables"])

    @cached_property
    def charts(self) -> "dict[str, alt.LayerChart]":
        """Each figure as an Altair chart with its data."""
        if self._figures is None:
            raise ReportgenError("A loaded report has no Altair charts. Build it again from its data.")
        return {name: figure.chart() for name, figure in self._figures.items()}

    def save(self, path: PathLike, *, force: bool = False) -> Path:
        """Write the page. An earlier report is replaced, any other file only with `force`, and an input never."""
        target = Path(path)
        files.check_target(target, self._inputs, is_report, force)
        files.write(target, self._content)
        return target

    def save_tables(self, folder: PathLike, *, force: bool = False) -> list[Path]:
        """Write the result tables as CSV files. A file of other content is replaced only with `force`."""
        contents = {Path(folder, name): files.csv_bytes(lines) for name, lines in result_tables(self.record).items()}
        files.make_folder(Path(folder))
        for path, content in contents.items():
            files.check_target(path, self._inputs, files.starts_like(content), force)
        for path, content in contents.items():
            files.write(path, content)
        return list(contents)

    def project(self, data: Data, **reading: Unpack[ReadingKeywords]) -> "pd.DataFrame":
        """Score rows with this report's model, matching columns by name."""
        import pandas as pd

        parts = project(self.record, data, reading, no_progress)
        return pd.concat([pd.DataFrame(part.columns()) for part in parts], ignore_index=True)

    def verify(self, data: Data, **options: Unpack[Keywords]) -> list[str]:
        """Repeat the analysis on `data`, and say what differs. An empty list means that the report checks out."""
        repeated = Options.of(analysis_options(self.record["options"], paths_of(data)) | dict(options))
        return list(differences(self.record, as_saved(make_record(conduct(data, repeated), "", ""))))

    def email(
        self,
        *,
        to: OneOrMore = (),
        sender: str | None = None,
        subject: str | None = None,
        scores: PathLike | None = None,
        send: bool = False,
    ) -> "EmailMessage":
        """A mail with the findings in its body and the report attached. With `scores`, it opens on those new rows."""
        from reportgen.mail import message, smtp

        recipients = [to] if isinstance(to, str) else to
        mail = message.compose(
            self._content,
            Path(self._name).name,
            self.record,
            to=recipients,
            sender=sender,
            subject=subject,
            scores=Path(scores) if scores else None,
        )
        if send:
            smtp.send(mail)
        else:
            mail["X-Unsent"] = "1"  # mail programs open it as a draft
        return mail

    def _repr_html_(self) -> str:
        # A frame keeps the page's ids, styles and policy apart from the notebook's and from other reports'.
        return (
            f'<iframe title="Report" sandbox="allow-scripts allow-downloads" srcdoc="{html.escape(self.html)}" '
            'style="width: 100%; height: 800px; border: 0"></iframe>'
        )

    def __repr__(self) -> str:
        pca = self.record["pca"]
        return f"<Report {self.record['title']!r}: {pca['rows_used']:,} rows, {len(pca['variables']):,} variables>"


def load(path: PathLike) -> Report:
    """Open a saved report. Nothing in the file is run."""
    report = Report(read_report(Path(path)), str(path))
    report.record  # noqa: B018 (a damaged file should fail here, not at first use)
    return report
