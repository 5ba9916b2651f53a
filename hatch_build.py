"""Build hook: bundle the Vega runtime, which takes seconds to make and so is not made per report."""

from pathlib import Path
from typing import Any

import vl_convert
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class RuntimeHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        templates = Path(self.root, "templates")
        (templates / "runtime.js").write_text(vl_convert.javascript_bundle(), encoding="utf-8")
        # An editable install reads the checkout's folder, so it must not get a copy.
        if version != "editable":
            build_data["force_include"][str(templates)] = "reportgen/templates"
