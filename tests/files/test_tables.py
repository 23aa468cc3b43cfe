import pytest

from funny.amusement.trials import read_trials
from funny.core.errors import BadInput
from tests.support import written


def trials_with(tmp_path, columns, cells):
    rows = "".join(f"p{n},{'yes' if n % 2 else 'no'},{cells}\n" for n in range(6))
    return read_trials([written(tmp_path / "a.csv", f"participant,rating,{columns}\n{rows}")])


@pytest.mark.parametrize("column", ["% Smile", "Smile (%)", "%smile"])
@pytest.mark.parametrize("cell", ["40", "40%"])
def test_a_column_of_percent_smile(tmp_path, column, cell):
    trials = trials_with(tmp_path, column, cell)
    assert trials.names == ["smile"] and trials.bins["whole trial"][0, 0] == 0.4


def test_columns_may_share_a_name_only_if_they_are_not_used(tmp_path):
    written(tmp_path / "face.csv", "frame, timestamp, x_0, X_0, AU12_r\n1, 0, 5, 6, 2.5\n")
    assert trials_with(tmp_path, "reaction", "face.csv").bins["first third"][0, 0] == 2.5
    with pytest.raises(BadInput, match="two columns named smile"):
        trials_with(tmp_path, "smile,Smile", "1,0")
