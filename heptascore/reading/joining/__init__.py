"""Join the results of single events or days by athlete. Tables, sheets and a printout's sections all use this.

A caller describes its results as `Section` values. `group_sections` finds those of each competition, and
`match_athletes` joins them.
"""
