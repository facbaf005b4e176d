"""Explorers: each is one call on a table or a tree, and shows itself in a notebook.

There is a file for each topic, with its logic above its widget. base.py is what they share.
"""

from .alpha import SlideAlpha
from .ask import AskTheTree
from .balance import CoinPuzzle, FindTheFake
from .comparing import Compare
from .cuts import SlideTheCut
from .editing import EditData, TweakValues
from .growing import GrowByHand
from .menus import AnswerFromMenus
from .mixing import MixClasses
from .noise import GenerateData
from .random_column import RandomColumn
from .regions import Regions
from .running_sums import RunningSums
from .stepping import StepThrough
from .upload import Upload
from .weka_settings import PruneLikeWeka

__all__ = [
    "AnswerFromMenus",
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
