"""Ranking changes to a board. They often tie, and then their place decides, and not rounding."""

import pandas as pd

RANKED_DECIMALS = 9


def shortest(changes: pd.DataFrame, count: int = 1) -> pd.DataFrame:
    return changes.loc[changes["mean"].round(RANKED_DECIMALS).nsmallest(count).index]


def longest(changes: pd.DataFrame, count: int = 1) -> pd.DataFrame:
    return changes.loc[changes["mean"].round(RANKED_DECIMALS).nlargest(count).index]
