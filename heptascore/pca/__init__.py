"""Principal component analysis of any numeric table, independent of athletics.

Array shapes use n for rows, p for variables and k for components.
"""
