"""Explorers: each is one call on a table or a tree, and shows itself in a notebook."""

from .ask import AskTheTree
from .coins import CoinPuzzle, FindTheFake
from .edit import EditData, TweakValues
from .fit import GenerateData, Regions, SlideAlpha
from .real_tools import PruneLikeWeka, RunningSums
from .scores import MixClasses, RandomColumn, SlideTheCut
from .trees import Compare, GrowByHand, StepThrough
from .upload import Upload

__all__ = [
    "AskTheTree",
    "CoinPuzzle",
    "Compare",
    "EditData",
    "FindTheFake",
    "GenerateData",
    "GrowByHand",
    "MixClasses",
    "PruneLikeWeka",
    "RandomColumn",
    "Regions",
    "RunningSums",
    "SlideAlpha",
    "SlideTheCut",
    "StepThrough",
    "TweakValues",
    "Upload",
]
