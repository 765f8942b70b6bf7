"""The rows behind the reference populations, from which tests compute their expected values."""

from functools import cache

import numpy as np
import pandas as pd
from support import get_shared_file

import heptascore


@cache
def score_population(contest):
    """Return the scores of the population's performances, each under a unique name that starts with "No"."""
    performances = pd.read_csv(get_shared_file(f"{contest}.csv", "reference/populations"))
    return heptascore.score(performances.assign(athlete=performances.index.map("No {}.".format)))


def compute_population_spreads(contest):
    """Return each event's residual standard deviation, from a least-squares fit of its points to the total."""
    points = score_population(contest).filter(like="_points").to_numpy(float)
    totals = points.sum(axis=1)
    slopes, intercepts = np.polyfit(totals, points, 1)
    return (points - intercepts - np.outer(totals, slopes)).std(axis=0, ddof=1)
