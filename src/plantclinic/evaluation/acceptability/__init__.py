"""A second opinion on prescriptions, from the register's own file. It shares no code with the critic."""

from plantclinic.evaluation.acceptability.advice import ACCEPTED, CRITERIA, advised, doses_of, of_all, refused
from plantclinic.evaluation.acceptability.entries import CannotJudgeError
from plantclinic.evaluation.acceptability.judge import Judge, open_judge

__all__ = [
    "ACCEPTED",
    "CRITERIA",
    "CannotJudgeError",
    "Judge",
    "advised",
    "doses_of",
    "of_all",
    "open_judge",
    "refused",
]
