"""The public functions and result classes.

A command has two functions here. Its `build_*` function checks the arguments, loads the source and returns a result of
`heptascore.results`; the command line calls that one. Its public function lists every keyword, calls the `build_*`
function, issues the warnings, and returns a DataFrame or a `PublicResult`.
"""
