from datetime import date

from hypothesis import given
from hypothesis import strategies as st

from plantclinic.formulary.harvesting import earliest_harvest

hours = st.none() | st.integers(0, 2000)


@given(st.integers(0, 800), hours, st.dates(max_value=date(9990, 1, 1)))
def test_it_is_the_first_day_on_which_both_waits_are_over(phi, reentry, sprayed):
    def is_over(days):
        return days >= phi and days * 24 >= (reentry or 0)

    waited = earliest_harvest(phi, reentry, sprayed).toordinal() - sprayed.toordinal()
    assert is_over(waited)
    assert not is_over(waited - 1)


@given(hours, st.dates())
def test_there_is_no_date_without_a_wait_in_days(reentry, sprayed):
    assert earliest_harvest(None, reentry, sprayed) is None


def test_a_leap_day_counts_and_the_calendar_has_an_end():
    assert earliest_harvest(3, None, date(2028, 2, 27)) == date(2028, 3, 1)
    assert earliest_harvest(0, None, date.max) == date.max
    assert earliest_harvest(10**12, None, date(2028, 2, 27)) is None
