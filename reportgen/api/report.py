"""A report, fresh or loaded, and what can be done with it."""

import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reportgen import files
from reportgen.api.frames import PcaFrames, labelled, pca_frames
from reportgen.archive.packing import as_saved, from_page, is_report, read_report, was_edited
from reportgen.archive.projection import project
from reportgen.archive.tables import result_tables
from reportgen.archive.verification import verify
from reportgen.dataset import no_progress
from reportgen.errors import ReportgenError
from reportgen.files import PathLike
from reportgen.results import EveryRow, Record, Results
from reportgen.tables.reader import Data

if TYPE_CHECKING:
    from email.message import EmailMessage

    import altair as alt
    import pandas as pd

    from reportgen.charts.kit import Figure


@dataclass(frozen=True)
class Built:
    """What a report has only in the process that made it."""

    inputs: list[Path]
    results: Results
    figures: "Mapping[str, Figure]"


class Report:
    """Made by `reportgen.build` or `reportgen.load`."""

    def __init__(self, content: bytes, record: Record, name: str = "report.html", built: Built | None = None) -> None:
        self._content, self._record, self._name, self._built = content, record, name, built
        self._inputs = built.inputs if built else []

    @property
    def html(self) -> str:
        """The whole page."""
        return self._content.decode(errors="replace")

    @cached_property
    def record(self) -> Record:
        """The results, as `reportgen extract` prints them."""
        return as_saved(self._record) if self._built else self._record

    @property
    def findings(self) -> list[str]:
        return [finding["text"] for finding in self.record["findings"]]

    @cached_property
    def pca(self) -> PcaFrames:
        """The components. A loaded report's `scores` are those of the rows in its page."""
        return pca_frames(self.record, self._built.results.get(EveryRow) if self._built else None)

    @property
    def correlation(self) -> "pd.DataFrame":
        """Pearson's r among the heatmap's variables."""
        saved = self.record["correlation"]
        return labelled(saved["pearson"], saved["variables"], saved["variables"])

    @cached_property
    def charts(self) -> "dict[str, alt.LayerChart]":
        """Each figure as an Altair chart with its data."""
        if self._built is None:
            raise ReportgenError("A loaded report has no Altair charts. Build it again from its data.")
        return {name: figure.chart() for name, figure in self._built.figures.items()}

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
            with files.csv_file(path) as stream:
                stream.write(content)
        return list(contents)

    def project(self, data: Data, **reading: Any) -> "pd.DataFrame":
        """Score rows with this report's model, matching columns by name."""
        import pandas as pd

        frames = [
            pd.DataFrame(part.columns | {"outlier": pd.arrays.BooleanArray(part.columns["outlier"], ~part.scored)})
            for part in project(self.record, data, reading, no_progress)
        ]
        return pd.concat(frames, ignore_index=True)

    def verify(self, data: Data, **options: Any) -> list[str]:
        """Repeat the analysis on `data`, and say what differs. An empty list means that the report checks out."""
        edited = ["The page was changed after it was made, so its text may not be what its record says."]
        return edited * was_edited(self._content) + verify(self.record, data, options)

    def email(
        self,
        *,
        to: str | Sequence[str] = (),
        sender: str | None = None,
        subject: str | None = None,
        scores: PathLike | None = None,
        send: bool = False,
    ) -> "EmailMessage":
        """A mail with the findings in its body and the report attached. With `scores`, it opens on those new rows."""
        from reportgen.mail import message, smtp

        recipients = [to] if isinstance(to, str) else to
        name, news = Path(self._name).name, Path(scores) if scores else None
        mail = message.compose(self._content, name, self.record, (recipients, sender, subject), news)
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
    content = read_report(Path(path))
    return Report(content, from_page(content.decode(errors="replace"), str(path)), str(path))
