"""Write a command's result, once or after every save of its input."""

from collections.abc import Callable, Mapping

from heptascore.files import FilePath
from heptascore.options import OutputOptions, select_options
from heptascore.results.base import Result
lazy from heptascore.api.file_watcher import watch_and_write


def write_result(
    build_result: Callable[[], Result],
    source: object,
    path: FilePath | None,
    options: Mapping[str, object],
    *,
    watch: bool,
) -> Result | None:
    """Write the result to `path` and return it. With `watch`, write it after every save, and return None on Ctrl-C.

    `options` has the output options, and any `contest` and `model`, whose files are watched with those of `source`.
    """
    if watch:
        watch_and_write(build_result, source, path, options)
        return None
    output_options: OutputOptions = select_options(OutputOptions, options)
    result = build_result()
    result.export(path, **output_options)
    return result
